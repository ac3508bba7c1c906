import { decode, encode } from '@toon-format/toon'
import { importSource } from '../scripts/bundle.mjs'
import { race, table, times } from './measure.mjs'

export async function run({ timed, warm }) {
  const { readToon, lint } = await importSource('engine/toon/read', 'engine/lint/lint')
  const readers = {
    'Reference decoder': decode,
    'Our reader': readToon,
    'Our validator, with warnings': lint,
  }
  const contenders = (texts) => {
    const documents = texts.map((text) => encode(JSON.parse(text)))
    return Object.values(readers).map((read) => () => documents.map((text) => read(text)))
  }
  await race(contenders(warm), 3)
  const ms = await race(contenders(timed))
  table(
    'Reading TOON',
    ['Reader', 'Time', 'Speed against the reference'],
    Object.keys(readers).map((name, index) => [
      name,
      `${ms[index].toFixed(1)} ms`,
      times(ms[0] / ms[index]),
    ]),
  )
}
