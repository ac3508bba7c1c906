import { inTurn, median, percent, race, sum, table, times } from './measure.mjs'

const QUERIES = [
  'format=toon',
  'format=auto',
  'format=toon&pack=tables',
  'format=auto&pack=tables',
  'format=toon&pack=max',
  'format=auto&pack=max',
]

/** JSON takes about 3.5 characters a token, so one token for every 7 is half a file. */
const CHARS_PER_BUDGET_TOKEN = 7

export async function run(context) {
  await measureSavings(context)
  await measureTimes(context)
}

async function measureSavings({ ask, timed }) {
  const rows = []
  let baselines
  for (const query of QUERIES) {
    const responseHeaders = []
    await inTurn(timed, async (body) =>
      responseHeaders.push((await ask(`/v1/encode?${query}`, body)).headers),
    )
    const tokens = responseHeaders.map((headers) => Number(headers['x-tokens']))
    baselines = responseHeaders.map((headers) => Number(headers['x-tokens-baseline']))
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
}

async function measureTimes({ ask, timed, warm }) {
  const queries = {
    'plain encode': () => '',
    '`pack=tables`': () => 'pack=tables',
    '`pack=max`': () => 'pack=max',
    '`pack=max&format=auto`': () => 'pack=max&format=auto',
    '`max_tokens=2000`': () => 'max_tokens=2000',
    '`max_tokens` of half the file': (body) =>
      `max_tokens=${Math.ceil(body.length / CHARS_PER_BUDGET_TOKEN)}`,
  }
  const contenders = (texts) =>
    Object.values(queries).map(
      (query) => () =>
        inTurn(texts, (body) => ask(`/v1/encode?${query(body)}`, body, { expect: [200, 422] })),
    )
  await race(contenders(warm), 2)
  const ms = await race(contenders(timed), 5)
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
