// Times one counter in a process of its own, so that no text is already in its caches.
import { importSource } from '../scripts/bundle.mjs'
import { samples } from './data.mjs'
import { race, sum, timeOnce } from './measure.mjs'

const COUNTERS = {
  'toon-edge': async () => (await importSource('engine/tokens/count')).countTokens,
  'gpt-tokenizer': async () => {
    const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base')
    const options = { disallowedSpecial: new Set() }
    return (text) => countTokens(text, options)
  },
  'ai-tokenizer': async () => {
    const { Tokenizer } = await import('ai-tokenizer')
    const tokenizer = new Tokenizer(await import('ai-tokenizer/encoding/o200k_base'))
    return (text) => tokenizer.count(text)
  },
  tiktoken: async () => {
    const encoding = (await import('tiktoken')).get_encoding('o200k_base')
    return (text) => encoding.encode_ordinary(text).length
  },
}

const [name, dir] = process.argv.slice(2)
const count = await COUNTERS[name]()
const { timed, warm } = samples(dir)
const countAll = (texts) => sum(texts.map((text) => count(text)))
for (let round = 0; round < 3; round++) {
  countAll(warm)
}
const fresh = await timeOnce(() => countAll(timed))
const [repeated] = await race([() => countAll(timed)], 3)
console.log(JSON.stringify({ fresh, repeated, tokens: countAll(timed) }))
