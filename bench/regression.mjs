// Sends the same requests to the released commit and the working tree, and compares their responses
// byte for byte, then their speed.
import { readFileSync } from 'node:fs'
import { encode } from '@toon-format/toon'
import { startServer } from '../scripts/server.mjs'
import { customers, toonFilesBeside } from './data.mjs'
import { ANY_STATUS, clientOf, inTurn, race, table, times } from './measure.mjs'
import { buildRelease } from './release.mjs'

const READABLE_FORMATS = 'toon json json-pretty jsonl yaml toml csv tsv blocks'.split(' ')
const FORMATS = [...READABLE_FORMATS, 'markdown', 'auto']
const PACKINGS = ['off', 'tables', 'max']
const TOKEN_BUDGETS = [200, 2000]

/** These describe the connection or the moment. Every other header must match. */
const TRANSPORT_HEADERS = new Set(['date', 'connection', 'keep-alive', 'transfer-encoding'])
const EXCERPT_BYTES = 60
const TIMED_ROUNDS = 7

export async function run({ dir, timed, warm }) {
  const release = buildRelease()
  // Both servers are new, so that an earlier suite has warmed neither.
  const servers = []
  try {
    servers.push(await release.startServer())
    servers.push(await startServer())
    const [released, current] = servers.map(clientOf)
    const clients = { released, current, commit: release.commit }
    // Real data is seldom flat enough for CSV, TSV and Markdown, which would only refuse it.
    const flatTable = JSON.stringify(customers(100))
    await compareResponses(clients, [...timed, flatTable], toonFilesBeside(dir))
    await compareSpeed(clients, timed, warm)
  } finally {
    await Promise.all(servers.map((server) => server.stop()))
  }
}

async function compareResponses({ released, current, commit }, jsonTexts, toonFiles) {
  const tallies = new Map()
  const differences = []

  /** Returns the release's response. */
  async function check(group, inputName, path, body) {
    const [before, after] = await Promise.all(
      [released, current].map((ask) => ask(path, body, { expect: ANY_STATUS })),
    )
    const tally = tallies.get(group) ?? { requests: 0, refused: 0, different: 0 }
    tallies.set(group, tally)
    tally.requests++
    if (before.status >= 400) {
      tally.refused++
    }
    const found = differencesBetween(before, after)
    if (found.length > 0) {
      tally.different++
    }
    differences.push(...found.map((difference) => `- ${path} on ${inputName}: ${difference}`))
    return before
  }

  for (const [index, json] of jsonTexts.entries()) {
    const name = `JSON file ${index + 1}`
    await checkJson((group, path, body) => check(group, name, path, body), json)
  }
  for (const { name, text } of toonInputs(jsonTexts, toonFiles)) {
    await checkToon((group, path) => check(group, name, path, text))
  }

  table(
    `Responses against commit ${commit}: status, headers and body`,
    ['Operation', 'Requests', 'Refused by the release', 'Different'],
    Array.from(tallies, ([group, tally]) => [
      group,
      tally.requests,
      tally.refused,
      tally.different,
    ]),
  )
  if (differences.length > 0) {
    console.log(`\n${differences.join('\n')}`)
  }
}

async function checkJson(check, json) {
  for (const format of FORMATS) {
    for (const pack of PACKINGS) {
      const encoded = await check('encode', `/v1/encode?format=${format}&pack=${pack}`, json)
      // Reading back one packing of each format is enough to reach every reader and the unpacker.
      if (pack === 'max' && encoded.status === 200 && READABLE_FORMATS.includes(format)) {
        await check('decode', `/v1/decode?from=${format}&unpack=true`, encoded.bytes)
      }
    }
  }
  for (const budget of TOKEN_BUDGETS) {
    await check('budget', `/v1/encode?max_tokens=${budget}`, json)
    await check('budget', `/v1/encode?max_tokens=${budget}&pack=max`, json)
  }
  await check('outline', '/v1/encode?outline=true', json)
  await check('compare', '/v1/compare', json)
  await check('compress', '/v1/compress', asToolResult(json))
}

async function checkToon(check) {
  await check('decode', '/v1/decode')
  await check('validate', '/v1/validate')
  await check('repair', '/v1/repair?level=safe')
  await check('repair', '/v1/repair?level=assumed')
}

/** Real TOON files where there are any, and each JSON text as TOON, both valid and damaged. */
function toonInputs(jsonTexts, toonFiles) {
  const real = toonFiles.map(({ name, path }) => ({ name, text: readFileSync(path) }))
  const converted = jsonTexts.flatMap((json, index) => {
    const toon = encode(JSON.parse(json))
    const withoutLength = toon.replace(/\[\d+\]/, '[N]')
    return [
      { name: `JSON file ${index + 1} as TOON`, text: toon },
      { name: `JSON file ${index + 1} as damaged TOON`, text: withoutLength },
    ]
  })
  return [...real, ...converted]
}

function asToolResult(content) {
  return JSON.stringify({ messages: [{ role: 'tool', content }] })
}

function differencesBetween(before, after) {
  const differences = []
  const note = (what, was, is) =>
    differences.push(`${what} was ${JSON.stringify(was)}, is ${JSON.stringify(is)}`)

  if (before.status !== after.status) {
    note('status', before.status, after.status)
  }
  for (const name of Object.keys({ ...before.headers, ...after.headers })) {
    if (!TRANSPORT_HEADERS.has(name) && before.headers[name] !== after.headers[name]) {
      note(name, before.headers[name], after.headers[name])
    }
  }
  if (!before.bytes.equals(after.bytes)) {
    let offset = 0
    while (before.bytes[offset] === after.bytes[offset]) {
      offset++
    }
    const excerpt = ({ bytes }) => bytes.toString('utf8', offset, offset + EXCERPT_BYTES)
    note(`body from byte ${offset}`, excerpt(before), excerpt(after))
  }
  return differences
}

async function compareSpeed({ released, current, commit }, timed, warm) {
  const asIs = (json) => json
  const asToon = (json) => encode(JSON.parse(json))
  const requests = [
    { path: '/v1/encode', bodyOf: asIs },
    { path: '/v1/encode?pack=max', bodyOf: asIs },
    { path: '/v1/encode?max_tokens=2000', bodyOf: asIs },
    { path: '/v1/decode', bodyOf: asToon },
    { path: '/v1/validate', bodyOf: asToon },
  ]
  const rows = []
  for (const { path, bodyOf } of requests) {
    const contenders = (texts) => {
      const bodies = texts.map(bodyOf)
      return [released, current].map(
        (ask) => () => inTurn(bodies, (body) => ask(path, body, { expect: [200, 422] })),
      )
    }
    await race(contenders(warm), 1)
    const [before, after] = await race(contenders(timed), TIMED_ROUNDS)
    rows.push([
      `\`${path}\``,
      `${before.toFixed(0)} ms`,
      `${after.toFixed(0)} ms`,
      times(after / before),
    ])
  }
  table(
    `Time against commit ${commit}, in workerd`,
    ['Request', 'Release', 'Working tree', "Our time over the release's"],
    rows,
  )
}
