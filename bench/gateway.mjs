import { startMock } from '../scripts/mock-server.mjs'
import { startInspected } from './inspected.mjs'
import { percent, race, table, times } from './measure.mjs'

const TURNS = 20
const ROUNDS = 7

export async function run({ timed, warm }) {
  const mock = await startMock((_request, response) => response.end('{}'))
  const worker = await startInspected({ UPSTREAMS: { llm: { url: mock.url, kind: 'openai' } } })
  const requestOf = (results) =>
    JSON.stringify({
      model: 'gpt-4o',
      messages: results.map((content) => ({ role: 'tool', content })),
    })
  const send = (body) => worker.ask('/proxy/llm/v1/chat/completions', body)
  try {
    await send(requestOf(warm))
    const { headers } = await send(requestOf(timed))

    // The gateway caches by text, so different trailing whitespace makes each result new to it.
    const results = Array.from(
      { length: TURNS },
      (_, turn) => timed[turn % timed.length] + '\n'.repeat(turn),
    )
    const rounds = Array.from({ length: ROUNDS }, (_, round) =>
      results.map((text) => text + ' '.repeat(round + 1)),
    )
    const fresh = rounds.map(requestOf)
    const continued = rounds.map((texts) => requestOf(texts.with(-1, `${texts.at(-1)}\t`)))
    const [anew, lastTurn] = await race(
      [() => send(fresh.shift()), () => send(continued.shift())],
      rounds.length,
    )

    table(
      'Tool results through the LLM gateway, in workerd',
      ['What', 'Result'],
      [
        [
          'Tokens saved against minified JSON, with every file as a result',
          percent(headers['x-tokens-saved'] / headers['x-tokens-baseline']),
        ],
        [
          `Turn ${TURNS}, against converting its ${TURNS} results anew`,
          `${times(lastTurn / anew)} (${lastTurn.toFixed(0)} ms against ${anew.toFixed(0)})`,
        ],
      ],
    )
  } finally {
    await worker.stop()
    mock.stop()
  }
}
