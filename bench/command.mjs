// The command beside the reference one, each from its start to its exit.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { encode } from '@toon-format/toon'
import { root } from '../scripts/project.mjs'
import { tickets } from './data.mjs'
import { race, table, times } from './measure.mjs'

const OURS = join(root, 'dist/cli.js')
const REFERENCE = join(root, 'node_modules/.bin/toon')
const FILES = [
  { name: 'small', rows: 10, rounds: 15, commands: ['encode', 'decode'] },
  // The reference command takes minutes to decode a file of this size.
  { name: 'large', rows: 66_000, rounds: 3, commands: ['encode'] },
]

export async function run() {
  const folder = mkdtempSync(join(tmpdir(), 'toon-edge-bench-'))
  const output = join(folder, 'output')
  const timing =
    (...args) =>
    () => {
      const { status, stderr } = spawnSync(process.execPath, [...args, '-o', output])
      if (status !== 0) {
        throw new Error(`${args.join(' ')}: ${stderr}`)
      }
    }
  const rows = []
  for (const { name, rows: count, rounds, commands } of FILES) {
    const data = { tickets: tickets(count) }
    const texts = { encode: ['json', JSON.stringify(data)], decode: ['toon', encode(data)] }
    for (const command of commands) {
      const [extension, text] = texts[command]
      const file = join(folder, `${name}.${extension}`)
      writeFileSync(file, text)
      const [reference, ours] = await race(
        [timing(REFERENCE, file), timing(OURS, command, file)],
        rounds,
      )
      const size = `${(readFileSync(file).length / 1e6).toPrecision(2)} MB`
      rows.push([
        command,
        size,
        `${reference.toFixed(0)} ms`,
        `${ours.toFixed(0)} ms`,
        times(ours / reference),
      ])
    }
  }
  rmSync(folder, { recursive: true })
  table(
    'The command',
    ['Command', 'File', '`@toon-format/cli`', 'toon-edge', 'Our time over its'],
    rows,
  )
}
