// What /v1/encode would be if written the obvious way, with each library.
import { encode } from '@toon-format/toon'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { Tiktoken } from 'js-tiktoken/lite'
import o200k from 'js-tiktoken/ranks/o200k_base'

const asText = { disallowedSpecial: new Set() }
let tiktoken

const COUNTERS = {
  '/gpt-tokenizer': (text) => countTokens(text, asText),
  '/js-tiktoken': (text) => {
    tiktoken ??= new Tiktoken(o200k)
    return tiktoken.encode(text, [], []).length
  },
}

export default {
  async fetch(request) {
    const { pathname } = new URL(request.url)
    const value = await request.json()
    if (pathname === '/floor') {
      return new Response(JSON.stringify(value))
    }
    const toon = encode(value)
    const count = COUNTERS[pathname]
    if (!count) {
      return new Response(toon)
    }
    return new Response(toon, {
      headers: { 'X-Tokens': count(toon), 'X-Tokens-Baseline': count(JSON.stringify(value)) },
    })
  },
}
