// Questions about a JSON value, with answers that are computed here and not by a model.
import { seededRandom } from './data.mjs'

const MIN_ROWS = 4
const MAX_TEXT_LENGTH = 80
const TRIES_PER_QUESTION = 300

const isRecord = (value) => typeof value === 'object' && value !== null && !Array.isArray(value)
const isAskable = (cell) =>
  typeof cell === 'boolean' ||
  Number.isSafeInteger(cell) ||
  (typeof cell === 'string' &&
    cell.trim() === cell &&
    cell !== '' &&
    cell.length <= MAX_TEXT_LENGTH)
const show = JSON.stringify

/** Each makes a question about a table, or nothing if the columns that it picked do not suit. */
const KINDS = {
  'look-up': ({ name, rows }, pick) => {
    const row = pick(rows)
    const [key, wanted] = [pick(Object.keys(row)), pick(Object.keys(row))]
    const isUnique = rows.filter((other) => other[key] === row[key]).length === 1
    const varies = rows.some((other) => other[wanted] !== row[wanted])
    return (
      key !== wanted &&
      isUnique &&
      varies && {
        text: `Among ${name}, what is the ${wanted} of the one whose ${key} is ${show(row[key])}?`,
        answer: row[wanted],
      }
    )
  },
  count: ({ name, rows }, pick) => {
    const row = pick(rows)
    const key = pick(Object.keys(row))
    const answer = rows.filter((other) => other[key] === row[key]).length
    return (
      answer > 1 &&
      answer < rows.length && { text: `How many of ${name} have ${key} ${show(row[key])}?`, answer }
    )
  },
  sum: ({ name, rows }, pick) => {
    const key = pick(Object.keys(pick(rows)))
    const cells = rows.map((row) => row[key])
    const answer = cells.reduce((sum, cell) => sum + cell, 0)
    const suits =
      cells.every(Number.isSafeInteger) && Number.isSafeInteger(answer) && new Set(cells).size > 1
    return suits && { text: `What is the sum of ${key} over ${name}?`, answer }
  },
  any: ({ name, rows }, pick) => {
    const [first, second] = [pick(rows), pick(rows)]
    const [a, b] = [pick(Object.keys(first)), pick(Object.keys(second))]
    const varies = (key, row) => rows.some((other) => other[key] !== row[key])
    return (
      a !== b &&
      varies(a, first) &&
      varies(b, second) && {
        text: `Among ${name}, is there any with both ${a} ${show(first[a])} and ${b} ${show(second[b])}?`,
        answer: rows.some((row) => row[a] === first[a] && row[b] === second[b]),
      }
    )
  },
  comparison: ({ name, rows }, pick) => {
    const [first, second] = [pick(rows), pick(rows)]
    const [id, key] = [pick(Object.keys(first)), pick(Object.keys(first))]
    const isUnique = (row) =>
      id in row && rows.filter((other) => other[id] === row[id]).length === 1
    const areNumbers = [first, second].every((row) => Number.isSafeInteger(row[key]))
    return (
      id !== key &&
      isUnique(first) &&
      isUnique(second) &&
      areNumbers &&
      first[key] !== second[key] && {
        text: `Among ${name}, is ${key} greater for the one whose ${id} is ${show(first[id])} than for the one whose ${id} is ${show(second[id])}?`,
        answer: first[key] > second[key],
      }
    )
  },
}

/**
 * Up to `count` different questions, of each kind in turn. The same seed gives the same questions.
 */
export function questionsAbout(value, { count, kinds = Object.keys(KINDS), seed = 1 }) {
  const { pick } = seededRandom(seed)
  const tables = tablesIn([value], '')
  const questions = new Map()
  for (
    let turn = 0;
    tables.length > 0 && questions.size < count && turn < count * kinds.length;
    turn++
  ) {
    const kind = kinds[turn % kinds.length]
    for (let tries = 0; tries < TRIES_PER_QUESTION; tries++) {
      const question = KINDS[kind](pick(tables), pick)
      if (question && !questions.has(question.text)) {
        questions.set(question.text, { kind, ...question })
        break
      }
    }
  }
  return [...questions.values()]
}

/** Whether a model's answer is the computed one, whatever its type and its word for yes. */
export function isRight(given, { answer }) {
  const words = { yes: 'true', no: 'false' }
  const text = String(given).trim()
  return (
    text === String(answer) ||
    (typeof answer === 'boolean' &&
      (words[text.toLowerCase()] ?? text.toLowerCase()) === String(answer))
  )
}

/** Each list of records, with the lists at one path taken together and the rows made flat. */
function tablesIn(values, path) {
  const lists = values.filter(Array.isArray)
  const records = [...lists.flat(), ...values].filter(isRecord)
  const rows = lists
    .flat()
    .filter(isRecord)
    .map((row) => flatten(row, ''))
    .filter((row) => Object.keys(row).length > 0)
  const where = lists.length > 1 ? `all the ${path} lists together` : `the list ${path}`.trim()
  const own = rows.length >= MIN_ROWS ? [{ name: `the entries of ${where}`, rows }] : []
  const keys = new Set(records.flatMap(Object.keys))
  const inner = [...keys].flatMap((key) =>
    tablesIn(
      records.map((record) => record[key]),
      path ? `${path}.${key}` : key,
    ),
  )
  return [...own, ...inner]
}

function flatten(record, prefix) {
  const cells = Object.entries(record).flatMap(([key, cell]) => {
    if (isRecord(cell)) {
      return Object.entries(flatten(cell, `${prefix}${key}.`))
    }
    return isAskable(cell) ? [[prefix + key, cell]] : []
  })
  return Object.fromEntries(cells)
}
