// What the scripts share. It imports nothing from node_modules, which may not be there yet.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))

/** Wrangler and Miniflare call out unless told not to. */
export const OFFLINE = {
  WRANGLER_SEND_METRICS: 'false',
  CLOUDFLARE_CF_FETCH_ENABLED: 'false',
  WRANGLER_HIDE_BANNER: 'true',
}

export const wranglerPath = join(root, 'node_modules/wrangler/bin/wrangler.js')

/** Says on stderr what is being done, so that a long first start does not look stuck. */
export function step(doing, work) {
  console.error(`${doing}…`)
  return work()
}

/** Runs a program in the project's root. Unless `isShown`, its output appears only if it fails. */
export function run(program, args, { isShown = false } = {}) {
  const options = {
    cwd: root,
    env: { ...process.env, ...OFFLINE },
    encoding: 'utf8',
    stdio: isShown ? ['ignore', process.stderr, process.stderr] : 'pipe',
    shell: program === 'npm' && process.platform === 'win32',
  }
  const { status, stdout, stderr, error } = spawnSync(program, args, options)
  if (status === 0) {
    return
  }
  console.error(error ?? (isShown ? `${program} failed.` : stdout + stderr))
  process.exit(status ?? 1)
}

/** Runs `make` unless the stamp file shows that it last ran on these same inputs. */
export async function whenChanged(inputs, stampFile, make) {
  const hash = createHash('sha256')
  for (const file of inputs.flatMap((input) => filesIn(join(root, input)))) {
    hash.update(file).update(readFileSync(file))
  }
  const digest = hash.digest('hex')
  const stamp = join(root, stampFile)
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) {
    return
  }
  await make()
  mkdirSync(dirname(stamp), { recursive: true })
  writeFileSync(stamp, digest)
}

export function filesIn(path) {
  if (!statSync(path).isDirectory()) {
    return [path]
  }
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)))
}
