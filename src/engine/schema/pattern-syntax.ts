/** Whether something holds at a position in a text, given as its characters. */
export type Test = (characters: string[], at: number) => boolean

/** A part of a regular expression. Nothing is captured, since only a yes or no is wanted. */
export type Term =
  | { kind: 'character' | 'boundary'; test: Test }
  | { kind: 'choice'; options: Term[][] }
  | { kind: 'repeat'; term: Term; min: number; max: number }
  | { kind: 'look'; term: Term; isBehind: boolean; isNegated: boolean }

const MAX_GROUP_DEPTH = 50
const MAX_REMEMBERED_CHARACTERS = 256

const GROUP = /\((?:\?(?:(<?)([=!])|:|<[^>]+>))?/y
const QUANTIFIER = /(?:([*+?])|\{(\d+)(,?)(\d*)\})\??/y
const BOUNDARY = /[$^]|\\[bB]/y
const BACKREFERENCE = /\\(?:[1-9]|k<)/y
const CHARACTER =
  /\[(?:\\.|[^\]\\])*\]|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\(?:[pPu]\{[^}]*\}|u\w{4}|x\w\w|c\w|.)|./suy

/**
 * Reads an ECMAScript pattern. The runtime checks its syntax and says what each character class
 * holds; neither of those can backtrack.
 *
 * @throws {SyntaxError} With the reason that the pattern cannot be used.
 */
export function parsePattern(written: string): Term {
  const source = withoutNeedlessEscapes(written)
  new RegExp(source, 'u')
  let at = 0

  function take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = at
    const match = token.exec(source)
    at += match?.[0].length ?? 0
    return match
  }

  function choice(depth: number): Term {
    if (depth > MAX_GROUP_DEPTH) {
      throw new SyntaxError(`its groups nest deeper than ${MAX_GROUP_DEPTH} levels`)
    }
    let option: Term[] = []
    const options = [option]
    while (at < source.length && source[at] !== ')') {
      if (source[at] === '|') {
        at++
        option = []
        options.push(option)
      } else {
        option.push(repeated(atom(depth)))
      }
    }
    return { kind: 'choice', options }
  }

  function atom(depth: number): Term {
    const group = take(GROUP)
    if (group) {
      if (source[at] === '?') {
        throw new SyntaxError('flags are not supported')
      }
      const [, behind, sign] = group
      const term = choice(depth + 1)
      at++
      return sign ? { kind: 'look', term, isBehind: behind === '<', isNegated: sign === '!' } : term
    }
    if (take(BACKREFERENCE)) {
      throw new SyntaxError('a backreference cannot be matched in bounded time')
    }
    const boundary = take(BOUNDARY)
    return boundary
      ? { kind: 'boundary', test: boundaryTest(boundary[0]) }
      : { kind: 'character', test: characterTest(take(CHARACTER)![0]) }
  }

  function repeated(term: Term): Term {
    const quantifier = take(QUANTIFIER)
    if (!quantifier) {
      return term
    }
    const [, sign, least, comma, most] = quantifier
    if (sign) {
      return { kind: 'repeat', term, min: sign === '+' ? 1 : 0, max: sign === '?' ? 1 : Infinity }
    }
    const max = comma ? Number(most || Infinity) : Number(least)
    return { kind: 'repeat', term, min: Number(least), max }
  }

  return choice(0)
}

/** Schemas often write `\-` or `\_`, which Unicode mode refuses although the meaning is plain. */
function withoutNeedlessEscapes(source: string): string {
  return source.replace(/\\(.)/gs, (sequence, character: string) =>
    /[ !"#%&',:;<=>@_`~-]/.test(character)
      ? `\\x${character.charCodeAt(0).toString(16)}`
      : sequence,
  )
}

function boundaryTest(token: string): Test {
  if (token === '^') {
    return (_characters, at) => at === 0
  }
  if (token === '$') {
    return (characters, at) => at === characters.length
  }
  const isWord = (character = ''): boolean => /\w/.test(character)
  return (characters, at) =>
    (isWord(characters[at - 1]) !== isWord(characters[at])) === (token === '\\b')
}

function characterTest(token: string): Test {
  if (!/^[.[\\]/.test(token)) {
    return (characters, at) => characters[at] === token
  }
  const native = new RegExp(token, 'u')
  const known: boolean[] = []
  return (characters, at) => {
    const character = characters[at]
    if (character === undefined) {
      return false
    }
    const code = character.charCodeAt(0)
    if (code >= MAX_REMEMBERED_CHARACTERS) {
      return native.test(character)
    }
    known[code] ??= native.test(character)
    return known[code]
  }
}
