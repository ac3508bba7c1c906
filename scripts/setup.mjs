// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work alone
// on a fresh clone.
import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { root, run, step, wranglerPath } from './project.mjs'

const changedAt = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0

if (
  !existsSync(wranglerPath) ||
  changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')
) {
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']
  step('Installing packages, which can take a minute', () => run('npm', args, { isShown: true }))
}
await import('./build.mjs')
