import { countTokens } from '../../tokens/count'
import type { Span } from '../../toon/fault'
import { JsonBytes, type Splice } from '../json-bytes'
import { type McpSettings, usesStash } from '../settings'
import { QUERY_TOOL } from '../stash/query'
import { isAllowed } from './requests'

const QUERY_TOOL_JSON = JSON.stringify(QUERY_TOOL)

/** The tokens of a list's tools, as JSON. */
export interface ListedTokens {
  /** The server's own tools that go on. */
  definitions: number
  /** `toon_query`, if it was added. */
  added: number
}

/** Rewrites a page of tools: leaves some out, drops output schemas, and adds `toon_query`. */
export function rewriteToolList(
  json: JsonBytes,
  result: Span,
  isFirstPage: boolean,
  settings: McpSettings,
): { splices: Splice[]; tokens: ListedTokens } {
  const list = json.member(result, 'tools')
  if (!list || !json.isArray(list)) {
    return { splices: [], tokens: { definitions: 0, added: 0 } }
  }
  const addsQuery = usesStash(settings)
  const given = [...json.items(list)]
  const kept = given
    .filter((tool) => {
      const name = json.name(json.member(tool, 'name')) ?? ''
      return isAllowed(name, settings.tools) && !(addsQuery && name === QUERY_TOOL.name)
    })
    // A client refuses a result without structured content if its tool has an output schema.
    .map((tool) =>
      settings.structured === 'drop' ? withoutOutputSchema(json, tool) : json.source(tool),
    )
  const added = addsQuery && isFirstPage ? [QUERY_TOOL_JSON] : []
  const tools = [...kept, ...added]
  const isSame =
    tools.length === given.length &&
    given.every((tool, index) => json.source(tool) === tools[index])
  return {
    splices: isSame ? [] : [{ ...list, bytes: Buffer.from(`[${tools.join()}]`) }],
    tokens: { definitions: countTokens(kept.join()), added: countTokens(added.join()) },
  }
}

function withoutOutputSchema(list: JsonBytes, span: Span): string {
  const tool = new JsonBytes(list.bytes.subarray(span.start, span.end))
  const schema = tool.member(tool.root, 'outputSchema')
  return Buffer.concat(tool.spliced(schema ? [tool.removal(schema)] : [])).toString()
}
