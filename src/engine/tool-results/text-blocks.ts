// A result may come as several text blocks in a row. From transform 2 on they can become one.

import type { JsonBytes } from './json-bytes'
import type { ToolResult } from './provider'
import type { ResultText } from './shrink'
import { scanLiteral } from './transform-2/literal'

const TYPE = '"type":"(?:input_)?text"'
/** What stands between the texts of two blocks that have no other members. */
const BETWEEN_BLOCKS = new RegExp(`^(?:\\},\\{${TYPE},"text":|,${TYPE}\\},\\{"text":)$`)
const MAX_GAP_BYTES = 400

/** The results in order, with the neighbouring blocks of one result together. */
export function* runsOfBlocks(
  json: JsonBytes,
  results: Iterable<ToolResult>,
): Generator<ToolResult[]> {
  let run: ToolResult[] = []
  for (const result of results) {
    const last = run.at(-1)
    if (last && !areNeighbours(json, last, result)) {
      yield run
      run = []
    }
    run.push(result)
  }
  if (run.length > 0) {
    yield run
  }
}

/** The blocks as one text: an array if each is one JSON object, and otherwise their lines. */
export function joinBlocks(json: JsonBytes, run: ToolResult[]): ResultText & { areRows: boolean } {
  const texts = run.map(({ span }) => json.text(span))
  const areRows = texts.every(isOneObject)
  const text = areRows ? `[${texts.join(',')}]` : texts.join('\n')
  return { bytes: Buffer.from(JSON.stringify(text)), isString: true, decode: () => text, areRows }
}

function areNeighbours(json: JsonBytes, first: ToolResult, second: ToolResult): boolean {
  const gap = { start: first.span.end, end: second.span.start }
  const isShort = gap.start < gap.end && gap.end - gap.start <= MAX_GAP_BYTES
  return isShort && BETWEEN_BLOCKS.test(json.source(gap).replace(/\s/g, ''))
}

function isOneObject(block: string): boolean {
  const text = block.trim()
  const literal = text.startsWith('{') ? scanLiteral(text, 0) : undefined
  return literal?.read !== undefined && literal.end === text.length
}
