// Follows a page of the manual as a reader does: every shell block in order, in one shell.
import { execFile } from 'node:child_process'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { onTestFinished } from 'vitest'
import { root } from '../../scripts/project.mjs'
import { startServer } from '../../scripts/server.mjs'
import { CLI, folderWith } from '../support/command.js'

const STEP = /^```sh\n(?<script>.*?)^```\n(?:\n```text\n(?<output>.*?)^```\n)?/gms
const END_OF_STEP = '<<end of step>>'
const DEFAULT_URL = /(http:\/\/)?localhost:8787/g

/**
 * A page's shell blocks, each with the output that is shown under it. Blocks of npm commands are
 * left out: `follow` stands in for them, and install.slow.test.js runs the installation.
 */
export function stepsOf(page) {
  return [...readFileSync(join(root, page), 'utf8').matchAll(STEP)]
    .map(({ groups: { script, output = '' } }) => ({ script, output: output.trimEnd() }))
    .filter(({ script }) => !script.startsWith('npm '))
}

/** Runs the steps, and gives them back with what each really wrote to stdout and stderr. */
export async function follow(steps) {
  const home = folderWith()
  symlinkSync(join(root, 'examples'), join(home, 'examples'))
  const bin = folderWith()
  symlinkSync(CLI, join(bin, 'toon-edge'))

  let program = steps.map(({ script }) => `${script}echo '${END_OF_STEP}'\n`).join('')
  if (program.match(DEFAULT_URL)) {
    const server = await startServer({ dataDir: join(home, '.toon-edge') })
    onTestFinished(() => server.stop())
    program = program.replaceAll(DEFAULT_URL, server.url)
  }

  const { stdout } = await promisify(execFile)(
    'bash',
    ['-e', '-o', 'pipefail', '-c', `exec 2>&1\n${program}`],
    { cwd: home, env: { HOME: home, TMPDIR: home, PATH: `${bin}:${process.env.PATH}` } },
  ).catch((error) => {
    throw new Error(`A command failed:\n${error.stdout.split(END_OF_STEP).at(-1)}`)
  })
  const outputs = stdout.split(`${END_OF_STEP}\n`)
  return steps.map(({ script }, index) => ({ script, output: outputs[index].trimEnd() }))
}
