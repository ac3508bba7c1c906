import {
  Composer,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type ParsedNode,
  Parser,
  type Scalar,
  YAMLSeq,
} from 'yaml'
import {
  MAX_DEPTH,
  MAX_OUTPUT_BYTES,
  MAX_VALUES,
  MAX_YAML_BYTES,
  MAX_YAML_PIECES,
} from '../core/limits'
import { readNumber } from '../core/number'
import { outputTooLarge, Problem, tooDeep, tooManyValues, yamlTooLarge } from '../core/problem'
import { placeOf, plural, quoted } from '../core/text'
import {
  isContainer,
  isObject,
  type Primitive,
  setOwn,
  type Value,
  type ValueObject,
} from '../core/value'
import type { Notes } from './format'

/** A value with what it amounts to once its aliases are written out. */
interface Sized {
  value: Value
  values: number
  length: number
  depth: number
}

const CORE_TAG = /^(?:!|tag:yaml\.org,2002:(?:str|int|float|bool|null|map|seq|binary|timestamp))$/

/** YAML 1.2, core schema. The library parses; values are built here, so that numbers stay exact and aliases are counted. */
export function readYaml(text: string, _settings: unknown, notes: Notes): Value {
  if (Buffer.byteLength(text) > MAX_YAML_BYTES) {
    throw yamlTooLarge()
  }
  const refuse = (offset: number, detail: string): Problem =>
    new Problem('invalid-yaml', `The YAML cannot be read. ${detail}`, placeOf(text, offset))
  const anchors = new Map<string, Sized>()

  function build(node: ParsedNode | null): Sized {
    if (isAlias(node)) {
      const anchored = anchors.get(node.source)
      if (!anchored) {
        throw refuse(
          node.range[0],
          `The alias ${quoted(node.source)} has no finished anchor before it.`,
        )
      }
      return anchored
    }
    const sized: Sized = { value: null, values: 1, length: 0, depth: 0 }
    if (!node) {
      return sized
    }
    if (node.tag && !CORE_TAG.test(node.tag)) {
      throw refuse(
        node.range[0],
        `The tag ${quoted(node.tag)} means nothing in JSON, and would be lost.`,
      )
    }
    if (node.anchor) {
      anchors.delete(node.anchor)
    }
    const member = (child: ParsedNode | null): Value => {
      const inner = build(child)
      sized.values += inner.values
      sized.length += inner.length
      sized.depth = Math.max(sized.depth, inner.depth + 1)
      if (sized.values > MAX_VALUES) {
        throw tooManyValues()
      }
      if (sized.length > MAX_OUTPUT_BYTES) {
        throw outputTooLarge()
      }
      if (sized.depth > MAX_DEPTH) {
        throw tooDeep(placeOf(text, node.range[0]))
      }
      return inner.value
    }
    if (isScalar(node)) {
      sized.value = scalarOf(node)
      sized.length = node.source.length
    } else {
      sized.depth = 1
      if (isSeq(node)) {
        sized.value = node.items.map((item) => member(item as ParsedNode))
      } else if (isMap(node)) {
        sized.value = objectOf(node.items, member, sized)
      }
    }
    if (node.anchor) {
      anchors.set(node.anchor, sized)
    }
    return sized
  }

  function objectOf(
    pairs: { key: ParsedNode | null; value: ParsedNode | null }[],
    member: (node: ParsedNode | null) => Value,
    sized: Sized,
  ): ValueObject {
    const object: ValueObject = {}
    const own = new Set<string>()
    for (const { key, value } of pairs) {
      const at = key?.range[0] ?? 0
      const named = build(key).value
      if (isContainer(named)) {
        throw refuse(
          at,
          'A key must be a single value. A template such as {{ name }} needs quotes.',
        )
      }
      const name = isScalar(key) ? key.source : String(named ?? '')
      if (own.has(name)) {
        throw refuse(at, `The key ${quoted(name)} appears twice.`)
      }
      sized.length += name.length
      const given = member(value)
      if (
        name === '<<' &&
        isScalar(key) &&
        key.type === 'PLAIN' &&
        [given].flat().every(isObject)
      ) {
        for (const [inherited, item] of [given]
          .flat()
          .flatMap((merged) => Object.entries(merged!))) {
          if (!Object.hasOwn(object, inherited)) {
            setOwn(object, inherited, item)
          }
        }
        if (!notes.includes('applied the merge key <<')) {
          notes.push('applied the merge key <<')
        }
      } else {
        own.add(name)
        setOwn(object, name, given)
      }
    }
    return object
  }

  function scalarOf({ value, source, range, tag = '' }: Scalar.Parsed): Primitive {
    if (typeof value === 'boolean' || value === null) {
      return value
    }
    if (/:(bool|null)$/.test(tag)) {
      throw refuse(range[0], `${quoted(source)} does not fit its tag.`)
    }
    if (typeof value !== 'number' && !/:(int|float)$/.test(tag)) {
      return typeof value === 'string' ? value : source
    }
    if (/^0(x[\da-f]+|o[0-7]+)$/i.test(source)) {
      return readNumber(BigInt(source).toString())
    }
    const [, sign, whole, fraction, exponent = ''] =
      /^([+-]?)0*(\d*)(?:\.(\d*))?([eE][+-]?\d+)?$/.exec(source) ?? []
    if (sign === undefined || !/^[+-]?\.?\d/.test(source)) {
      throw refuse(
        range[0],
        `JSON and TOON have no number ${quoted(source)}. Quote it to keep it as text.`,
      )
    }
    const number = readNumber(
      `${sign === '-' ? sign : ''}${whole || '0'}${fraction ? `.${fraction}` : ''}${exponent}`,
    )
    if (/^(\+|-?0\d|\d+e\d+$|\d+\.\d+0$)/i.test(source) && notes.length < 20) {
      notes.push(`read ${source.slice(0, 30)} as a number, as YAML does`)
    }
    return number
  }

  const documents = compose(text, refuse)
  if (documents.length > 1) {
    notes.push(`read ${plural(documents.length, 'document')} as an array`)
  }
  return build(
    documents.length === 1 ? documents[0]! : documents.length === 0 ? null : sequenceOf(documents),
  ).value
}

function sequenceOf(items: ParsedNode[]): ParsedNode {
  return Object.assign(new YAMLSeq(), { items, range: [0, 0, 0] }) as unknown as ParsedNode
}

/** The documents that are not empty. It stops at the first fault, and before the composer's recursion could go too deep. */
function compose(text: string, refuse: (offset: number, detail: string) => Problem): ParsedNode[] {
  const parser = new Parser()
  // The library's check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: 'core', uniqueKeys: false, merge: false })
  function* tokens(): ReturnType<Parser['parse']> {
    let pieces = 0
    for (const lexeme of new Lexer().lex(text)) {
      if (/^[^\s:,\]}\p{Cc}]/u.test(lexeme) && ++pieces > MAX_YAML_PIECES) {
        throw new Problem(
          'too-large',
          `The YAML has more than the limit of ${MAX_YAML_PIECES.toLocaleString('en')} keys, values and items.`,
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
  let fault: Problem | undefined
  // Left to itself it makes an Error, with a stack, of each of thousands of faults.
  Object.assign(composer, {
    onError(
      source: number | number[] | { offset: number },
      _code: string,
      message: string,
      isWarning?: boolean,
    ): void {
      if (!isWarning) {
        fault ??= refuse(
          typeof source === 'number' ? source : Array.isArray(source) ? source[0]! : source.offset,
          `${message.slice(0, 200)}.`,
        )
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
  for (const token of tokens()) {
    if (token.type === 'error') {
      throw fault ?? refuse(token.offset, `${token.message.slice(0, 200)}.`)
    }
    keep(composer.next(token))
  }
  keep(composer.end())
  return documents
}
