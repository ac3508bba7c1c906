// A released commit, built beside the working tree, so that a benchmark can measure both in one
// run.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { root } from '../scripts/project.mjs'
import { startServer } from '../scripts/server.mjs'

export const RELEASED_COMMIT = 'a1e5f01'

/**
 * Builds a commit into `.cache/releases/`, unless it is there already. `TOON_EDGE_RELEASE_DIR`
 * may name a folder that holds a build of the default commit.
 *
 * @example
 * const release = buildRelease()
 * const server = await release.startServer()
 */
export function buildRelease(commit = RELEASED_COMMIT) {
  const dir = prebuiltDir(commit) ?? cachedBuild(commit)
  return {
    commit,
    dir,
    startServer: (options) => startServer({ ...options, cli: join(dir, 'dist/cli.js') }),
  }
}

function prebuiltDir(commit) {
  const named = process.env.TOON_EDGE_RELEASE_DIR
  if (!named || commit !== RELEASED_COMMIT) {
    return undefined
  }
  const dir = resolve(process.env.INIT_CWD ?? '.', named)
  if (!isBuilt(dir)) {
    throw new Error(`TOON_EDGE_RELEASE_DIR names ${dir}, which holds no finished build.`)
  }
  return dir
}

function cachedBuild(commit) {
  const hash = fullHash(commit)
  const dir = join(root, '.cache/releases', hash)
  if (isBuilt(dir)) {
    return dir
  }
  console.error(`Building commit ${commit}…`)
  rmSync(dir, { recursive: true, force: true })
  mkdirSync(dir, { recursive: true })
  const archive = execFileSync('git', ['archive', hash], { cwd: root, maxBuffer: Infinity })
  execFileSync('tar', ['-xf', '-'], { cwd: dir, input: archive })
  // With the same packages on both sides, any difference comes from this project's own code.
  symlinkSync(join(root, 'node_modules'), join(dir, 'node_modules'), 'junction')
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: dir, stdio: 'pipe' })
  return dir
}

/** A build writes this stamp last, so an interrupted one does not count. */
function isBuilt(dir) {
  return existsSync(join(dir, 'dist/.built'))
}

function fullHash(commit) {
  try {
    const options = { cwd: root, encoding: 'utf8', stdio: 'pipe' }
    return execFileSync('git', ['rev-parse', '--verify', `${commit}^{commit}`], options).trim()
  } catch (cause) {
    const hint = 'In a shallow clone, run `git fetch --unshallow`.'
    throw new Error(`Git cannot find commit ${commit}. ${hint}`, { cause })
  }
}
