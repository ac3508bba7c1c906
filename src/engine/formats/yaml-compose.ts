import { Composer, Lexer, type ParsedNode, Parser } from 'yaml'
import { limits, MAX_DEPTH } from '../core/limits'
import { Problem, tooDeep } from '../core/problem'
import { placeOf } from '../core/text'

/** Makes the problem for a fault at an offset in the YAML. */
export type RefuseYaml = (offset: number, detail: string) => Problem

/** The library places a fault by an offset, a range or a token. */
type FaultSource = number | [number, number] | { offset: number }

const MAX_MESSAGE_LENGTH = 200
/** A lexeme that is not white space, closing punctuation or one of the lexer's control marks. */
const CONTENT_LEXEME = /^[^\s:,\]}\p{Cc}]/u

/**
 * The documents that are not empty. It stops at the first fault, and before the composer's
 * recursion could go too deep.
 */
export function composeDocuments(text: string, refuse: RefuseYaml): ParsedNode[] {
  // The library's check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: 'core', uniqueKeys: false, merge: false })
  let fault: Problem | undefined
  // The composer's own handler would make an Error, with a stack, for each of thousands of faults.
  Object.assign(composer, {
    onError(source: FaultSource, _code: string, message: string, isWarning?: boolean): void {
      if (!isWarning) {
        fault ??= refuse(offsetOf(source), `${message.slice(0, MAX_MESSAGE_LENGTH)}.`)
      }
    },
  })
  const documents: ParsedNode[] = []
  const keep = (composed: ReturnType<Composer['end']>): void => {
    for (const { contents } of composed) {
      if (contents && contents.range[0] < contents.range[1]) {
        documents.push(contents)
      }
    }
    if (fault) {
      throw fault
    }
  }
  for (const token of parseWithinLimits(text)) {
    if (token.type === 'error') {
      throw fault ?? refuse(token.offset, `${token.message.slice(0, MAX_MESSAGE_LENGTH)}.`)
    }
    keep(composer.next(token))
  }
  keep(composer.end())
  return documents
}

function* parseWithinLimits(text: string): ReturnType<Parser['parse']> {
  const parser = new Parser()
  let pieces = 0
  for (const lexeme of new Lexer().lex(text)) {
    if (CONTENT_LEXEME.test(lexeme) && ++pieces > limits.yamlPieces) {
      throw new Problem(
        'too-large',
        `The YAML has more than the limit of ${limits.yamlPieces.toLocaleString('en')} keys, values and items.`,
        { hint: 'Use JSON or TOON for data this dense.' },
      )
    }
    yield* parser.next(lexeme)
    if (parser.stack.length > MAX_DEPTH + 2) {
      throw tooDeep(placeOf(text, parser.offset))
    }
  }
  yield* parser.end()
}

function offsetOf(source: FaultSource): number {
  if (typeof source === 'number') {
    return source
  }
  return Array.isArray(source) ? source[0] : source.offset
}
