import { decode, encode } from '@toon-format/toon'
import { importSource } from '../scripts/bundle.mjs'
import { race, table, times } from './measure.mjs'

export async function run({ timed, warm }) {
  await compareWriters(timed, warm)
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

/** Our writer beside the reference encoder. */
async function compareWriters(timed, warm) {
  const { writeToon } = await importSource('engine/toon/write')
  const contenders = (texts) => {
    const values = texts.map((text) => JSON.parse(text))
    return [writeToon, encode].map((write) => () => values.map((value) => write(value)))
  }
  await race(contenders(warm), 5)
  const [ours, reference] = await race(contenders(timed))
  table(
    'Writing TOON',
    ['Writer', 'Time', 'Its time over ours'],
    [
      ['toon-edge', `${ours.toFixed(1)} ms`, ''],
      ['The reference encoder', `${reference.toFixed(1)} ms`, times(reference / ours)],
    ],
  )
}
