import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { version } from '../../package.json'
import { OFFLINE, root, wranglerPath } from '../../scripts/project.mjs'
import { startServer } from '../../scripts/server.mjs'

const scratch = mkdtempSync(join(tmpdir(), 'toon-edge-package-'))
afterAll(() => rmSync(scratch, { recursive: true }))

const run = (cwd, program, ...args) =>
  execFileSync(program, args, {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
    env: { ...process.env, ...OFFLINE },
  })

const APP = `import { Hono } from 'hono'
import { compress, countTokens, toon } from 'toon-edge'
const app = new Hono().use(toon({ pack: 'tables' })).get('/', (c) => c.json({ tokens: countTokens(compress([1]).text) }))
export default app
`

const SOURCES = {
  'npm pack': () =>
    join(scratch, run(root, 'npm', 'pack', '--silent', '--pack-destination', scratch).trim()),
  'a git URL': () => {
    // A repository of the files as they are now, committed or not.
    const repository = join(scratch, 'repository')
    for (const file of run(root, 'git', 'ls-files', '--cached', '--others', '--exclude-standard')
      .trim()
      .split('\n')) {
      cpSync(join(root, file), join(repository, file))
    }
    for (const args of [
      ['init'],
      ['add', '.'],
      ['-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Test'],
    ]) {
      run(repository, 'git', ...args)
    }
    return `git+file://${repository}`
  },
}

test.each(Object.keys(SOURCES))(
  'installed from %s, the command serves everything and the library works with types',
  { timeout: 600_000 },
  async (source) => {
    const dir = join(scratch, source.replaceAll(' ', '-'))
    mkdirSync(dir)
    writeFileSync(join(dir, 'package.json'), '{"type":"module"}')
    run(dir, 'npm', 'install', '--no-audit', 'hono@4', SOURCES[source]())
    const cli = join(dir, 'node_modules/.bin/toon-edge')
    expect(run(dir, cli, '--version').trim()).toBe(version)
    expect(run(dir, cli, '--help')).toContain('--port')

    const server = await startServer({ cli })
    onTestFinished(() => server.stop())
    const written = await fetch(`${server.url}/v1/memory/a/docs/b`, {
      method: 'PUT',
      body: '{"n":1}',
      headers: { 'x-toon-key': server.key },
    })
    expect(written.status).toBe(201)
    for (const path of ['/', '/docs', '/assets/playground.js']) {
      const page = await fetch(server.url + path)
      expect(page.status, path).toBe(200)
    }

    writeFileSync(join(dir, 'app.ts'), `${APP}// @ts-expect-error\ntoon({ pack: 'tight' })\n`)
    run(
      dir,
      process.execPath,
      join(root, 'node_modules/typescript/bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      'app.ts',
    )
    writeFileSync(join(dir, 'app.js'), APP)
    const script =
      "import app from './app.js'; console.log(await (await app.request('/', { headers: { accept: 'text/toon' } })).text())"
    expect(run(dir, process.execPath, '--input-type=module', '--eval', script)).toBe('tokens: 3\n')

    const deploy = [
      'deploy',
      'app.js',
      '--name',
      'app',
      '--compatibility-date',
      '2026-04-01',
      '--compatibility-flag',
      'nodejs_compat',
      '--dry-run',
    ]
    expect(run(dir, process.execPath, wranglerPath, ...deploy)).toContain('Total Upload')
  },
)
