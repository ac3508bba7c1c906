import { editDistance } from '../core/nearest'
import { isNumeric } from '../core/number'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { isContainer, type Value } from '../core/value'
import { wildcard } from '../core/wildcard'
import { comparerTo } from './cell'

/** Whether one cell passes; undefined if the operand cannot be read as that cell's type. */
type CellTest = (cell: Value) => boolean | undefined

/** A parsed filter, such as `gte.5` or `not.in.(a,b)`. */
export interface Condition {
  text: string
  test: CellTest
  negated: boolean
  /** Whether a row that lacks the field passes, before negation. */
  passesAbsent: boolean
}

const equal = ordering((order) => order === 0)

const OPERATORS: Record<string, (operand: string) => CellTest> = {
  eq: equal,
  // parseCondition negates it.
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
    return (cell) => {
      if (!Array.isArray(cell)) {
        return undefined
      }
      return cell.length > 0 && anyOf(cell.map(test))
    }
  },
  is(operand) {
    if (!['null', 'true', 'false'].includes(operand)) {
      throw invalidFilter(`"is." takes null, true or false, not ${quoted(operand)}.`)
    }
    return operand === 'null' ? (cell) => cell === null : equal(operand)
  },
}

const MAX_LISTED_OPERANDS = 500
/** What other query languages call the operators. These only feed hints. */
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
/** Symbols from SQL and from shells, each with the operator that was probably meant. */
const OPERATOR_SYMBOLS = [
  { pattern: /^>=/, operator: 'gte' },
  { pattern: /^<=/, operator: 'lte' },
  { pattern: /^(!=|<>)/, operator: 'neq' },
  { pattern: /^>/, operator: 'gt' },
  { pattern: /^</, operator: 'lt' },
  { pattern: /^like\.%|^\*|^[^.]*\*$/, operator: 'like' },
]
/** A column of any type may be compared with null. */
const NULL_COMPARISON = /^(not\.)?(eq\.|neq\.)?null$/
const OPERATOR_LIST = `The operators are ${Object.keys(OPERATORS).join(', ')}, each with "not." before it if you like.`

/** Reads `[not.]operator.operand`. Text that names no operator is tested for equality. */
export function parseCondition(text: string): Condition {
  const negated = text.startsWith('not.')
  const rest = negated ? text.slice('not.'.length) : text
  const name = /^([a-z]+)\./.exec(rest)?.[1] ?? ''
  const operator = Object.hasOwn(OPERATORS, name) ? OPERATORS[name] : undefined
  const test = operator ? operator(rest.slice(name.length + 1)) : equal(rest)
  return { text, test, negated: negated !== (name === 'neq'), passesAbsent: rest === 'is.null' }
}

/**
 * Which rows pass, given each row's cells. A condition that can never pass is a mistake, not an
 * empty answer.
 */
export function rowsPassing(
  field: string,
  condition: Condition,
  cellsOfRows: Value[][],
): boolean[] {
  const { text, test, negated, passesAbsent } = condition
  const absentResult = passesAbsent ? true : undefined
  const results = cellsOfRows.map((cells) =>
    cells.length === 0 ? absentResult : anyOf(cells.map(test)),
  )
  if (!results.includes(true)) {
    rejectMisspeltOperator(field, text)
  }
  if (results.every((result) => result === undefined)) {
    rejectWrongType(field, text, cellsOfRows)
  }
  return results.map((result) => (result === true) !== negated)
}

/** Makes an operator from a test of the sign of a comparison between cell and operand. */
function ordering(passes: (order: number) => boolean): (operand: string) => CellTest {
  return (operand) => {
    const compare = comparerTo(operand)
    return (cell) => {
      const order = compare(cell)
      return order === undefined ? undefined : passes(order)
    }
  }
}

/** Whether any test passed; undefined if none could be made. */
function anyOf(results: (boolean | undefined)[]): boolean | undefined {
  if (results.includes(true)) {
    return true
  }
  return results.includes(false) ? false : undefined
}

function rejectMisspeltOperator(field: string, text: string): void {
  const meant = operatorMeant(text)
  if (!meant) {
    return
  }
  const wildcardNote = meant === 'like' ? ', whose wildcard is *' : ''
  throw invalidFilter(
    `where.${field}=${quoted(text)} matches nothing, and begins like an operator.`,
    `Did you mean "${meant}."${wildcardNote}? To match this very text, put "eq." before it.`,
  )
}

function rejectWrongType(field: string, text: string, cellsOfRows: Value[][]): void {
  const sample = cellsOfRows.flat().find((cell) => cell !== null)
  if (sample === undefined || NULL_COMPARISON.test(text)) {
    return
  }
  const hint = Array.isArray(sample)
    ? 'Use "has." to look inside an array, or a dotted name to reach into its objects.'
    : OPERATOR_LIST
  const type = pluralTypeOf(sample)
  throw invalidFilter(
    `${quoted(field)} holds ${type}, which ${quoted(text)} cannot be compared with.`,
    hint,
  )
}

function pluralTypeOf(cell: Value): string {
  if (isContainer(cell)) {
    return Array.isArray(cell) ? 'arrays' : 'objects'
  }
  return isNumeric(cell) ? 'numbers' : `${typeof cell}s`
}

function operatorMeant(text: string): string | undefined {
  const symbol = OPERATOR_SYMBOLS.find(({ pattern }) => pattern.test(text))
  if (symbol) {
    return symbol.operator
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

/** Reads the operand of `in`, such as `(a,b,"c,d")`. */
function listOf(operand: string): string[] {
  if (!operand.startsWith('(') || !operand.endsWith(')')) {
    throw invalidFilter(
      `"in." takes a list in parentheses, not ${quoted(operand)}.`,
      'Write in.(a,b).',
    )
  }
  const items = Array.from(
    operand.slice(1, -1).matchAll(/(?:^|,) *(?:"([^"]*)"|([^,]*))/g),
    ([, inQuotes, bare = '']) => inQuotes ?? bare.trim(),
  )
  if (items.length > MAX_LISTED_OPERANDS) {
    throw invalidFilter(
      `"in." takes at most ${MAX_LISTED_OPERANDS} values.`,
      'Ask in several requests.',
    )
  }
  return items
}

function invalidFilter(detail: string, hint = OPERATOR_LIST): Problem {
  return new Problem('invalid-filter', detail, { hint })
}
