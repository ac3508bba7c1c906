import { isSameValue } from '../core/value'
import { readJson } from '../formats/json'
import type { Span } from '../toon/fault'
import type { JsonBytes, Splice } from './json-bytes'
import { textsOf } from './provider'
import { type Rewrite, rewriteResults } from './rewrite'
import type { ShrinkSettings } from './shrink'

/** By the JSON of a request's id: the tool that it calls, or null if it lists the tools. */
export type Asked = Map<string, string | null>

export function askedIn(json: JsonBytes): Asked {
  const asked: Asked = new Map()
  for (const message of messagesIn(json)) {
    const { id, method, params } = json.members(message, 'id', 'method', 'params')
    if (id && json.name(method) === 'tools/call') {
      asked.set(idOf(json, id), json.name(json.members(params, 'name').name) ?? '')
    }
    if (id && json.name(method) === 'tools/list') {
      asked.set(idOf(json, id), null)
    }
  }
  return asked
}

/** Shrinks the results of the calls asked for. If `dropsStructured`, what only repeats them goes, with its schemas. */
export function rewriteReplies(
  json: JsonBytes,
  asked: Asked,
  settings: ShrinkSettings,
  dropsStructured: boolean,
): Rewrite {
  const removals: Splice[] = []
  const results = [...messagesIn(json)].flatMap((message) => {
    const { id, result } = json.members(message, 'id', 'result')
    const tool = id && asked.get(idOf(json, id))
    const { tools, content, structuredContent, isError } = json.members(
      tool === undefined ? undefined : result,
      'tools',
      'content',
      'structuredContent',
      'isError',
    )
    for (const listed of tool === null && dropsStructured ? json.items(tools) : []) {
      const { outputSchema } = json.members(listed, 'outputSchema')
      if (outputSchema) {
        removals.push(json.removal(outputSchema))
      }
    }
    if (typeof tool !== 'string') {
      return []
    }
    const texts = [...textsOf(json, content)]
    if (
      dropsStructured &&
      structuredContent &&
      texts.some((text) => repeats(json, structuredContent, text))
    ) {
      removals.push(json.removal(structuredContent))
    }
    return texts.map((span) => ({ span, tool, isError: json.isTrue(isError) }))
  })
  const rewrite = rewriteResults(json, results, settings)
  return { ...rewrite, splices: [...rewrite.splices, ...removals] }
}

/** Structured content that says more than the text is never dropped. Servers wrap a bare array or string as `{result: …}`. */
function repeats(json: JsonBytes, structured: Span, text: Span): boolean {
  try {
    const [value, written] = [readJson(json.source(structured)), JSON.parse(json.source(text))]
    if (isSameValue(value, { result: written })) {
      return true
    }
    const shown = readJson(written)
    return isSameValue(value, shown) || isSameValue(value, { result: shown })
  } catch {
    return false
  }
}

/** The revision of March 2025 allowed batches. */
function messagesIn(json: JsonBytes): Iterable<Span> {
  return json.isArray(json.root) ? json.items(json.root) : [json.root]
}

function idOf(json: JsonBytes, id: Span): string {
  return JSON.stringify(JSON.parse(json.source(id)))
}
