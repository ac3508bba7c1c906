import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { importSource } from '../scripts/bundle.mjs'
import { median, sum, table, timeOnce, times } from './measure.mjs'

const NAMES = ['toon-edge', 'gpt-tokenizer', 'ai-tokenizer', 'tiktoken']

export async function run({ dir, timed }) {
  const megabytes = sum(timed.map((text) => Buffer.byteLength(text))) / 1e6
  const rounds = [1, 2, 3].map(() =>
    NAMES.map((name) =>
      JSON.parse(
        execFileSync(process.execPath, ['bench/counter.mjs', name, ...(dir ? [dir] : [])]),
      ),
    ),
  )
  const of = (index, figure) => median(rounds.map((round) => round[index][figure]))
  const cell = (index, figure) =>
    `${(megabytes / (of(index, figure) / 1000)).toFixed(1)} MB/s (${times(of(index, figure) / of(0, figure))})`
  table(
    'Counting with o200k_base (in brackets: its time over ours)',
    ['Counter', 'New text', 'Repeated text', 'Tokens'],
    NAMES.map((name, index) => [
      name,
      cell(index, 'fresh'),
      cell(index, 'repeated'),
      of(index, 'tokens'),
    ]),
  )

  const { countTokens } = await importSource('engine/tokens/count', 'engine/tokens/tokenizer')
  const rows = []
  for (const name of ['o200k_base', 'cl100k_base']) {
    let size
    const ms = await timeOnce(() => {
      size = readFileSync(`generated/${name}.bin`).length
      countTokens('The first text.', name)
    })
    rows.push([name, `${ms.toFixed(1)} ms`, `${(size / 1e6).toFixed(1)} MB`])
  }
  table('Vocabularies', ['Vocabulary', 'File read and first count', 'Tables'], rows)
}
