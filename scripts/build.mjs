// Builds dist/: the Worker as wrangler would deploy it, and the command that runs it.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { bundleForNode } from './bundle.mjs'
import './generate.mjs'
import { root, run, whenChanged, wranglerPath } from './project.mjs'

await whenChanged(['src', 'scripts', 'wrangler.toml', 'package.json', 'package-lock.json'], 'dist/.built', async () => {
  console.error('Building…')
  rmSync(join(root, 'dist'), { recursive: true, force: true })
  run(process.execPath, [wranglerPath, 'deploy', '--dry-run', '--outdir', 'dist/worker'])
  await bundleForNode({ entryPoints: ['src/cli/main.ts'] }, 'dist/cli.js', { banner: { js: '#!/usr/bin/env node' } })
})
