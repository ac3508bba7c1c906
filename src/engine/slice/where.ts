import { editDistance } from '../core/nearest'
import { isNumeric } from '../core/number'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { isContainer, type Value } from '../core/value'
import { wildcard } from '../core/wildcard'
import { comparerTo } from './cell'

/** Whether one cell passes; undefined if the operand cannot be read as that cell's type. */
type Test = (cell: Value) => boolean | undefined

export interface Condition {
  text: string
  test: Test
  negated: boolean
  /** Whether a row that lacks the field passes, before negation. */
  passesAbsent: boolean
}

const ordering =
  (passes: (order: number) => boolean) =>
  (operand: string): Test => {
    const compare = comparerTo(operand)
    return (cell) => {
      const order = compare(cell)
      return order === undefined ? undefined : passes(order)
    }
  }

const equal = ordering((order) => order === 0)

const anyOf = (results: (boolean | undefined)[]): boolean | undefined =>
  results.includes(true) ? true : results.includes(false) ? false : undefined

const OPERATORS: Record<string, (operand: string) => Test> = {
  eq: equal,
  neq: equal,
  gt: ordering((order) => order > 0),
  gte: ordering((order) => order >= 0),
  lt: ordering((order) => order < 0),
  lte: ordering((order) => order <= 0),
  in(operand) {
    const tests = listOf(operand).map(equal)
    return (cell) => anyOf(tests.map((test) => test(cell)))
  },
  like(operand) {
    const matches = wildcard(operand.toLowerCase())
    return (cell) =>
      typeof cell === 'string' || isNumeric(cell) ? matches(String(cell).toLowerCase()) : undefined
  },
  has(operand) {
    const test = equal(operand)
    return (cell) =>
      Array.isArray(cell) ? (cell.length === 0 ? false : anyOf(cell.map(test))) : undefined
  },
  is(operand) {
    if (!['null', 'true', 'false'].includes(operand)) {
      throw invalid(`"is." takes null, true or false, not ${quoted(operand)}.`)
    }
    return operand === 'null' ? (cell) => cell === null : equal(operand)
  },
}

const MAX_LISTED_OPERANDS = 500
const OTHER_NAMES: Record<string, string> = {
  ge: 'gte',
  le: 'lte',
  ne: 'neq',
  ilike: 'like',
  contains: 'like',
  match: 'like',
  cs: 'has',
  nin: 'not.in',
}
/** What people bring from SQL and from shells. */
const SIGNS: [RegExp, string][] = [
  [/^>=/, 'gte'],
  [/^<=/, 'lte'],
  [/^(!=|<>)/, 'neq'],
  [/^>/, 'gt'],
  [/^</, 'lt'],
  [/^like\.%|^\*|^[^.]*\*$/, 'like'],
]
const OPERATOR_LIST = `The operators are ${Object.keys(OPERATORS).join(', ')}, each with "not." before it if you like.`

export function parseCondition(text: string): Condition {
  const negated = text.startsWith('not.')
  const rest = negated ? text.slice(4) : text
  const name = /^([a-z]+)\./.exec(rest)?.[1] ?? ''
  const isNamed = Object.hasOwn(OPERATORS, name)
  const test = isNamed ? OPERATORS[name]!(rest.slice(name.length + 1)) : equal(rest)
  return { text, test, negated: negated !== (name === 'neq'), passesAbsent: rest === 'is.null' }
}

/** Which rows pass, given each row's cells. A condition that can never pass is a mistake, not an empty answer. */
export function passing(
  field: string,
  { text, test, negated, passesAbsent }: Condition,
  cellsOfRows: Value[][],
): boolean[] {
  const results = cellsOfRows.map((cells) =>
    cells.length === 0 ? passesAbsent || undefined : anyOf(cells.map(test)),
  )
  const sample = cellsOfRows
    .find((cells) => cells.some((cell) => cell !== null))
    ?.find((cell) => cell !== null)
  const meant = results.includes(true) ? undefined : operatorMeant(text)
  if (meant) {
    throw invalid(
      `where.${field}=${quoted(text)} matches nothing, and begins like an operator.`,
      `Did you mean "${meant}."${meant === 'like' ? ', whose wildcard is *' : ''}? To match this very text, put "eq." before it.`,
    )
  }
  if (
    sample !== undefined &&
    !/^(not\.)?(eq\.|neq\.)?null$/.test(text) &&
    results.every((result) => result === undefined)
  ) {
    const type = Array.isArray(sample)
      ? 'arrays'
      : isContainer(sample)
        ? 'objects'
        : isNumeric(sample)
          ? 'numbers'
          : `${typeof sample}s`
    const hint = Array.isArray(sample)
      ? 'Use "has." to look inside an array, or a dotted name to reach into its objects.'
      : OPERATOR_LIST
    throw invalid(
      `${quoted(field)} holds ${type}, which ${quoted(text)} cannot be compared with.`,
      hint,
    )
  }
  return results.map((result) => (result === true) !== negated)
}

function operatorMeant(text: string): string | undefined {
  const sign = SIGNS.find(([pattern]) => pattern.test(text))
  if (sign) {
    return sign[1]
  }
  const name = /^(?:not\.)?([A-Za-z]{2,8})\./.exec(text)?.[1]
  if (!name || Object.hasOwn(OPERATORS, name)) {
    return undefined
  }
  const lower = name.toLowerCase()
  if (Object.hasOwn(OTHER_NAMES, lower)) {
    return OTHER_NAMES[lower]
  }
  const sorted = (word: string): string => [...word].sort().join('')
  return Object.keys(OPERATORS).find(
    (operator) =>
      sorted(operator) === sorted(lower) ||
      (operator.length > 2 && editDistance(operator, lower) === 1),
  )
}

/** `(a,b,"c,d")` */
function listOf(operand: string): string[] {
  if (!operand.startsWith('(') || !operand.endsWith(')')) {
    throw invalid(`"in." takes a list in parentheses, not ${quoted(operand)}.`, 'Write in.(a,b).')
  }
  const items = Array.from(
    operand.slice(1, -1).matchAll(/(?:^|,) *(?:"([^"]*)"|([^,]*))/g),
    ([, exact, bare]) => exact ?? bare!.trim(),
  )
  if (items.length > MAX_LISTED_OPERANDS) {
    throw invalid(`"in." takes at most ${MAX_LISTED_OPERANDS} values.`, 'Ask in several requests.')
  }
  return items
}

function invalid(detail: string, hint = OPERATOR_LIST): Problem {
  return new Problem('invalid-filter', detail, { hint })
}
