import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const WORDS =
  `amber basin cedar delta ember fjord grove harbor island juniper kestrel lagoon meadow north orchard prairie
quarry ridge summit tundra upland valley willow yarrow zephyr Zürich São 東京 backup deploy invoice latency`.split(
    /\s+/,
  )

const LCG_MULTIPLIER = 1664525
const LCG_INCREMENT = 1013904223

/** Random choices that repeat for a seed, from a linear congruential generator. */
export function seededRandom(seed) {
  let state = seed
  const below = (limit) => {
    state = (Math.imul(state, LCG_MULTIPLIER) + LCG_INCREMENT) >>> 0
    return Math.floor((state / 2 ** 32) * limit)
  }
  const pick = (choices) => choices[below(choices.length)]
  return {
    below,
    pick,
    words: (count) => Array.from({ length: count }, () => pick(WORDS)).join(' '),
  }
}

export function customers(count, seed = 1) {
  const { below, pick, words } = seededRandom(seed)
  return Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    name: words(2),
    email: `${words(1)}${below(100)}@example.com`,
    plan: pick(['Free', 'Pro', 'Team']),
    seats: below(200),
    active: below(4) > 0,
  }))
}

/** Records shaped like a real API's: nested, with optional keys, links and lists. */
export function tickets(count, seed = 1) {
  const { below, pick, words } = seededRandom(seed)
  return Array.from({ length: count }, () => {
    const id = below(1e8)
    const login = `user${below(12)}`
    return {
      id,
      url: `https://api.example.com/v2/projects/atlas/tickets/${id}`,
      title: words(6),
      state: pick(['open', 'closed']),
      locked: false,
      digest: below(2 ** 32).toString(16) + below(2 ** 32).toString(36),
      author: { login, url: `https://api.example.com/v2/users/${login}` },
      milestone: below(3)
        ? null
        : { title: words(2), due: new Date(1.7e12 + below(1e10)).toISOString() },
      labels: Array.from({ length: below(3) }, () => words(1)),
      ...(below(2) && { score: below(1e5) / 100 }),
    }
  })
}

export const generated = (seed) =>
  [30, 100, 300, 1000].flatMap((count) =>
    [customers(count, seed + count), { tickets: tickets(count, seed + count) }].map((data) =>
      JSON.stringify(data),
    ),
  )

/** Real TOON files, from a folder named `toon` beside the folder of JSON files. */
export function toonFilesBeside(jsonDir) {
  const dir = jsonDir && join(jsonDir, '..', 'toon')
  if (!dir || !existsSync(dir)) {
    return []
  }
  return readdirSync(dir).map((name) => ({ name, path: join(dir, name) }))
}

/** JSON texts to time, minified, and others to warm up on. */
export function samples(dir) {
  const read = (file) => JSON.stringify(JSON.parse(readFileSync(join(dir, file), 'utf8')))
  const timed = dir
    ? readdirSync(dir)
        .filter((file) => file.endsWith('.json'))
        .map(read)
    : generated(1)
  return { timed, warm: generated(2) }
}
