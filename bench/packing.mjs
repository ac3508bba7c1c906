import { inTurn, median, percent, race, sum, table, times } from './measure.mjs'

const ASKS = [
  'format=toon',
  'format=auto',
  'format=toon&pack=tables',
  'format=auto&pack=tables',
  'format=toon&pack=max',
  'format=auto&pack=max',
]

export async function run({ ask, timed, warm }) {
  const rows = []
  let baselines
  for (const query of ASKS) {
    const answers = []
    await inTurn(timed, async (body) =>
      answers.push((await ask(`/v1/encode?${query}`, body)).headers),
    )
    const tokens = answers.map((headers) => Number(headers['x-tokens']))
    baselines = answers.map((headers) => Number(headers['x-tokens-baseline']))
    const savings = tokens.map((count, index) => 1 - count / baselines[index])
    rows.push([
      `\`${query}\``,
      sum(tokens),
      percent(1 - sum(tokens) / sum(baselines)),
      percent(median(savings)),
      savings.filter((saving) => saving < 0).length,
    ])
  }
  table(
    `Tokens against minified JSON (${sum(baselines)} in ${timed.length} files), legends counted`,
    ['Options', 'Tokens', 'Saved in all', 'Median file', 'Files that cost more'],
    rows,
  )

  const queries = {
    'plain encode': () => '',
    '`pack=tables`': () => 'pack=tables',
    '`pack=max`': () => 'pack=max',
    '`pack=max&format=auto`': () => 'pack=max&format=auto',
    '`max_tokens=2000`': () => 'max_tokens=2000',
    '`max_tokens` of half the file': (body) => `max_tokens=${Math.ceil(body.length / 7)}`,
  }
  const over = (texts) =>
    Object.values(queries).map(
      (query) => () =>
        inTurn(texts, (body) => ask(`/v1/encode?${query(body)}`, body, { expect: [200, 422] })),
    )
  await race(over(warm), 2)
  const ms = await race(over(timed), 5)
  table(
    'Time to pack and to fit a budget, in workerd',
    ['Request', 'Time', 'Against plain'],
    Object.keys(queries).map((name, index) => [
      name,
      `${ms[index].toFixed(0)} ms`,
      times(ms[index] / ms[0]),
    ]),
  )
}
