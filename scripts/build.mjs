// Builds dist/: the Worker as wrangler would deploy it, the command that runs it, and the library.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { build } from 'esbuild'
import { bundleForNode } from './bundle.mjs'
import './generate.mjs'
import { root, run, whenChanged, wranglerPath } from './project.mjs'

const PUBLIC_TYPES = ['index', 'library/options', 'library/compress', 'library/middleware']

// The libraries are bundled, so that a user installs none of them. Those written as CommonJS need a
// `require`.
const REQUIRE =
  "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);"
const standalone = (banner) => ({
  packages: 'bundle',
  external: ['miniflare'],
  banner: { js: banner },
})

/** Wrangler takes a `.bin` import as data, in a user's Worker as in ours. */
const tablesAsImports = {
  name: 'tables-as-imports',
  setup: (bundler) =>
    bundler.onResolve({ filter: /\.bin$/ }, ({ path }) => ({
      path: `../generated/${basename(path)}`,
      external: true,
    })),
}

await whenChanged(
  ['src', 'scripts', 'wrangler.toml', 'package.json', 'package-lock.json'],
  'dist/.built',
  async () => {
    console.error('Building…')
    rmSync(join(root, 'dist'), { recursive: true, force: true })
    run(process.execPath, [wranglerPath, 'deploy', '--dry-run', '--outdir', 'dist/worker'])
    await bundleForNode(
      { entryPoints: ['src/cli/main.ts'] },
      'dist/cli.js',
      standalone(`#!/usr/bin/env node\n${REQUIRE}`),
    )
    await bundleForNode({ entryPoints: ['src/index.ts'] }, 'dist/index.js', standalone(REQUIRE))
    await build({
      absWorkingDir: root,
      entryPoints: ['src/index.ts'],
      outfile: 'dist/index.workerd.js',
      bundle: true,
      format: 'esm',
      conditions: ['workerd'],
      external: ['node:*'],
      plugins: [tablesAsImports],
    })

    run(process.execPath, [
      join(root, 'node_modules/typescript/bin/tsc'),
      '--project',
      'tsconfig.types.json',
    ])
    for (const name of PUBLIC_TYPES) {
      const file = join(root, `dist/types/${name}.d.ts`)
      mkdirSync(dirname(file), { recursive: true })
      // Node's module resolution wants extensions, which the source leaves to its bundler.
      writeFileSync(
        file,
        readFileSync(join(root, `.cache/types/${name}.d.ts`), 'utf8').replace(
          /(from ['"]\.[^'"]*)/g,
          '$1.js',
        ),
      )
    }
  },
)
