import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { importSource } from '../scripts/bundle.mjs'
import { median, sum, table, timeOnce, times } from './measure.mjs'

const NAMES = ['toon-edge', 'gpt-tokenizer', 'ai-tokenizer', 'tiktoken']

const ROUNDS = 3

export async function run(context) {
  compareCounters(context)
  await measureVocabularies()
}

function compareCounters({ dir, timed }) {
  const megabytes = sum(timed.map((text) => Buffer.byteLength(text))) / 1e6
  const rounds = Array.from({ length: ROUNDS }, () =>
    Object.fromEntries(NAMES.map((name) => [name, runCounter(name, dir)])),
  )
  const medianOf = (name, figure) => median(rounds.map((round) => round[name][figure]))
  const cell = (name, figure) => {
    const ms = medianOf(name, figure)
    const megabytesPerSecond = megabytes / (ms / 1000)
    return `${megabytesPerSecond.toFixed(1)} MB/s (${times(ms / medianOf('toon-edge', figure))})`
  }
  table(
    'Counting with o200k_base (in brackets: its time over ours)',
    ['Counter', 'New text', 'Repeated text', 'Tokens'],
    NAMES.map((name) => [
      name,
      cell(name, 'fresh'),
      cell(name, 'repeated'),
      medianOf(name, 'tokens'),
    ]),
  )
}

function runCounter(name, dir) {
  const args = dir ? [name, dir] : [name]
  return JSON.parse(execFileSync(process.execPath, ['bench/counter.mjs', ...args]))
}

async function measureVocabularies() {
  const { countTokens } = await importSource('engine/tokens/count', 'engine/tokens/tokenizer')
  const rows = []
  for (const name of ['o200k_base', 'cl100k_base']) {
    const { size } = statSync(`generated/${name}.bin`)
    const ms = await timeOnce(() => countTokens('The first text.', name))
    rows.push([name, `${ms.toFixed(1)} ms`, `${(size / 1e6).toFixed(1)} MB`])
  }
  table('Vocabularies', ['Vocabulary', 'File read and first count', 'Tables'], rows)
}
