// The Worker's start-up, as Cloudflare limits it, beside the release's.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../scripts/project.mjs'
import { median, table, times } from './measure.mjs'
import { buildRelease } from './release.mjs'

const ROUNDS = 9
const PROFILE = join(root, '.cache/startup.cpuprofile')

export function run() {
  const release = buildRelease()
  const rounds = Array.from({ length: ROUNDS }, () => ({
    ours: startUpMs(root),
    released: startUpMs(release.dir),
  }))
  const ours = median(rounds.map((round) => round.ours))
  const released = median(rounds.map((round) => round.released))
  table(
    `Start-up, by \`wrangler check startup\`: the median of ${ROUNDS}, of 1,000 ms allowed`,
    [release.commit, 'Working tree', "Our time over the release's"],
    [[`${released.toFixed(0)} ms`, `${ours.toFixed(0)} ms`, times(ours / released)]],
  )
}

function startUpMs(project) {
  const args = [join(root, 'scripts/wrangler.mjs'), 'check', 'startup', '--outfile', PROFILE]
  execFileSync(process.execPath, args, { cwd: project, stdio: 'ignore' })
  const { startTime, endTime } = JSON.parse(readFileSync(PROFILE, 'utf8'))
  return (endTime - startTime) / 1000
}
