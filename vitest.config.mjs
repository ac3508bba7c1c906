import { join } from 'node:path'
import { cloudflareTest } from '@cloudflare/vitest-pool-workers'
import { defineConfig } from 'vitest/config'
import { tableModule, WASM_MODULE, wasmReader } from './scripts/bundle.mjs'
import { OFFLINE, root } from './scripts/project.mjs'

Object.assign(process.env, OFFLINE)

const tablesAsFiles = {
  name: 'tables-as-files',
  enforce: 'pre',
  load: (id) => (id.endsWith('.bin') ? tableModule(JSON.stringify(id)) : undefined),
}

const wasmAsFiles = {
  name: 'wasm-as-files',
  enforce: 'pre',
  load(id) {
    const name = WASM_MODULE.exec(id)?.[1]
    return name && wasmReader(name, JSON.stringify(join(root, `generated/${name}.wasm`)))
  },
}

/** Some packages ship source maps without their sources, and Vite warns of each file. */
const quietPackageMaps = {
  name: 'quiet-package-maps',
  configResolved({ logger }) {
    const warnOnce = logger.warnOnce.bind(logger)
    logger.warnOnce = (message, options) => {
      if (!/Sourcemap for ".*node_modules/.test(message)) {
        warnOnce(message, options)
      }
    }
  },
}

const timeouts = { testTimeout: 60_000, hookTimeout: 60_000 }

export default defineConfig({
  test: {
    silent: 'passed-only',
    projects: [
      {
        plugins: [
          quietPackageMaps,
          cloudflareTest({ wrangler: { configPath: './wrangler.toml' } }),
        ],
        test: { name: 'workerd', include: ['test/**/*.workerd.test.js'], ...timeouts },
      },
      // These need Chromium, git and the npm registry.
      { test: { name: 'slow', include: ['test/**/*.slow.test.js'], ...timeouts } },
      {
        plugins: [quietPackageMaps, tablesAsFiles, wasmAsFiles],
        test: {
          name: 'node',
          include: ['test/**/*.test.js'],
          exclude: ['test/**/*.{workerd,slow}.test.js'],
          ...timeouts,
        },
      },
    ],
  },
})
