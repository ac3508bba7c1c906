import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { scripts } from '../../package.json'
import { KEY_PREFIX, readSettings } from '../service/settings/settings'
import { secretNames, UPSTREAM_KINDS } from '../service/settings/upstreams'
import { workerOptions } from './worker-options'

export interface ServeOptions {
  port: number
  dataDir: string
  /** Each as NAME=URL. */
  upstreams: string[]
}

const HOST = '127.0.0.1'
const SETTING_NAMES = ['API_KEYS', 'UPSTREAMS', 'PUBLIC_CONVERT', 'CORS_ORIGINS']

export async function serve({ port, dataDir, upstreams }: ServeOptions): Promise<void> {
  const bindings: Record<string, string> = { LOOPBACK_ONLY: 'true' }
  for (const name of [...SETTING_NAMES, ...secretNames(process.env.UPSTREAMS ?? '')]) {
    if (process.env[name]) {
      bindings[name] = process.env[name]
    }
  }
  readSettings(bindings)
  bindings.UPSTREAMS = JSON.stringify({
    ...JSON.parse(bindings.UPSTREAMS ?? '{}'),
    ...Object.fromEntries(upstreams.map(publicUpstream)),
  })
  readSettings(bindings)
  await assertFree(port)

  if (statSync(dataDir, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new Error(`--data must be a folder, and ${dataDir} is a file.`)
  }
  mkdirSync(dataDir, { recursive: true })
  const ownKey = bindings.API_KEYS ? undefined : keptKey(join(dataDir, 'key'))
  if (ownKey) {
    bindings.API_KEYS = JSON.stringify([
      { name: 'local', key: ownKey, spaces: { '*': 'write' }, upstreams: ['*'] },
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
  if (ownKey) {
    console.log(`Key with all rights: ${ownKey}`)
  }
  console.log(`toon-edge is ready at ${origin}`)
}

/** Miniflare ends workerd when this process exits, but hears only SIGINT and SIGTERM. */
function exitWhenAbandoned(): void {
  process.once('SIGHUP', () => process.exit(129))
  // npm passes a signal to its shell, which may die without passing it on.
  if (process.env.npm_lifecycle_script !== scripts.start) {
    return
  }
  const shell = process.ppid
  setInterval(() => process.ppid !== shell && process.exit(143), 250).unref()
}

function publicUpstream(flag: string): [string, object] {
  const [, name, url] = /^([^=]+)=(.+)$/.exec(flag) ?? []
  if (!name) {
    throw new Error('--upstream takes NAME=URL, such as github=https://api.github.com.')
  }
  return [name, { url, public: true, kind: UPSTREAM_KINDS.find((kind) => kind === name) }]
}

function keptKey(file: string): string {
  if (!existsSync(file)) {
    writeFileSync(file, `${KEY_PREFIX}${randomBytes(24).toString('hex')}\n`, { mode: 0o600 })
  }
  return readFileSync(file, 'utf8').trim()
}

/** workerd's own message for a taken port is a stack trace. */
function assertFree(port: number): Promise<void> {
  return new Promise((free, refuse) => {
    const probe = createServer()
    probe.once('error', (error: NodeJS.ErrnoException) => {
      const cause =
        error.code === 'EADDRINUSE' ? 'is already in use' : `cannot be opened (${error.code})`
      refuse(new Error(`Port ${port} ${cause}. Choose another with --port.`))
    })
    probe.listen(port, HOST, () => probe.close(() => free()))
  })
}
