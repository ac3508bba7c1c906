// Wrangler, without its calls out for metrics, updates and sample data.
import { spawnSync } from 'node:child_process'
import { OFFLINE, wranglerPath } from './project.mjs'

const options = { stdio: 'inherit', env: { ...process.env, ...OFFLINE } }
process.exitCode =
  spawnSync(process.execPath, [wranglerPath, ...process.argv.slice(2)], options).status ?? 1
