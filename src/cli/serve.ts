import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { scripts } from '../../package.json'
import { KEY_PREFIX, readSettings } from '../service/settings/settings'
import { secretNames, UPSTREAM_KINDS } from '../service/settings/upstreams'
import { lockDataFolder } from './data-lock'
import { workerOptions } from './worker-options'

/** The flags of `toon-edge serve`. */
export interface ServeOptions {
  port: number
  dataDir: string
  /** Each as NAME=URL. */
  upstreams: string[]
}

const HOST = '127.0.0.1'
const SETTING_NAMES = ['API_KEYS', 'UPSTREAMS', 'COMPRESS', 'PUBLIC_CONVERT', 'CORS_ORIGINS']
const KEY_BYTES = 24
const PARENT_POLL_MS = 250
/** A shell reports death by a signal as 128 plus the signal's number. */
const EXIT_ON_SIGHUP = 129
const EXIT_ON_SIGTERM = 143

/** Runs the built Worker in workerd, on the loopback address. */
export async function serve({ port, dataDir, upstreams }: ServeOptions): Promise<void> {
  const bindings = readBindings(upstreams)
  await assertPortFree(port)

  if (statSync(dataDir, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new Error(`--data must be a folder, and ${dataDir} is a file.`)
  }
  mkdirSync(dataDir, { recursive: true })
  await lockDataFolder(dataDir)
  const localKey = bindings.API_KEYS ? undefined : readOrCreateKey(join(dataDir, 'key'))
  if (localKey) {
    bindings.API_KEYS = JSON.stringify([
      { name: 'local', key: localKey, spaces: { '*': 'write' }, upstreams: ['*'] },
    ])
  }

  const { Miniflare } = await import('miniflare')
  const packageDir = fileURLToPath(new URL('..', import.meta.url))
  const server = new Miniflare({
    ...workerOptions(packageDir, bindings),
    host: HOST,
    port,
    defaultPersistRoot: resolve(dataDir),
  })
  exitWhenAbandoned()
  const { origin } = await server.ready
  if (localKey) {
    console.log(`Key with all rights: ${localKey}`)
  }
  console.log(`toon-edge is ready at ${origin}`)
}

/** The Worker's settings, from the environment and the `--upstream` flags. */
function readBindings(upstreams: string[]): Record<string, string> {
  const bindings: Record<string, string> = { LOOPBACK_ONLY: 'true' }
  for (const name of [...SETTING_NAMES, ...secretNames(process.env.UPSTREAMS ?? '')]) {
    if (process.env[name]) {
      bindings[name] = process.env[name]
    }
  }
  // Checked before the merge, which needs valid JSON, and again after it, for the flags.
  readSettings(bindings)
  bindings.UPSTREAMS = JSON.stringify({
    ...JSON.parse(bindings.UPSTREAMS ?? '{}'),
    ...Object.fromEntries(upstreams.map(publicUpstream)),
  })
  readSettings(bindings)
  return bindings
}

/** Miniflare ends workerd when this process exits, but hears only SIGINT and SIGTERM. */
function exitWhenAbandoned(): void {
  process.once('SIGHUP', () => process.exit(EXIT_ON_SIGHUP))
  // npm passes a signal to its shell, which may die without passing it on.
  if (process.env.npm_lifecycle_script !== scripts.start) {
    return
  }
  const shell = process.ppid
  const watch = setInterval(() => {
    if (process.ppid !== shell) {
      process.exit(EXIT_ON_SIGTERM)
    }
  }, PARENT_POLL_MS)
  watch.unref()
}

/** Reads NAME=URL. An upstream named `openai` is treated as OpenAI, and so for each kind. */
function publicUpstream(flag: string): [string, object] {
  const [, name, url] = /^([^=]+)=(.+)$/.exec(flag) ?? []
  if (!name) {
    throw new Error('--upstream takes NAME=URL, such as github=https://api.github.com.')
  }
  return [name, { url, public: true, kind: UPSTREAM_KINDS.find((kind) => kind === name) }]
}

function readOrCreateKey(file: string): string {
  if (!existsSync(file)) {
    writeFileSync(file, `${KEY_PREFIX}${randomBytes(KEY_BYTES).toString('hex')}\n`, { mode: 0o600 })
  }
  return readFileSync(file, 'utf8').trim()
}

/** workerd's own message for a taken port is a stack trace. */
function assertPortFree(port: number): Promise<void> {
  return new Promise((onFree, reject) => {
    const probe = createServer()
    probe.once('error', (error: NodeJS.ErrnoException) => {
      const cause =
        error.code === 'EADDRINUSE' ? 'is already in use' : `cannot be opened (${error.code})`
      reject(new Error(`Port ${port} ${cause}. Choose another with --port.`))
    })
    probe.listen(port, HOST, () => probe.close(() => onFree()))
  })
}
