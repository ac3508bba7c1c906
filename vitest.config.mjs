import { cloudflareTest } from '@cloudflare/vitest-pool-workers'
import { defineConfig } from 'vitest/config'
import { tableModule } from './scripts/bundle.mjs'
import { OFFLINE } from './scripts/project.mjs'

Object.assign(process.env, OFFLINE)

const tablesAsFiles = {
  name: 'tables-as-files',
  enforce: 'pre',
  load: (id) => (id.endsWith('.bin') ? tableModule(JSON.stringify(id)) : undefined),
}

const timeouts = { testTimeout: 60_000, hookTimeout: 60_000 }

export default defineConfig({
  test: {
    silent: 'passed-only',
    projects: [
      {
        plugins: [cloudflareTest({ wrangler: { configPath: './wrangler.toml' } })],
        test: { name: 'workerd', include: ['test/**/*.workerd.test.js'], ...timeouts },
      },
      // These need Chromium, git and the npm registry.
      { test: { name: 'slow', include: ['test/**/*.slow.test.js'], ...timeouts } },
      {
        plugins: [tablesAsFiles],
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
