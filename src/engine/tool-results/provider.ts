import type { Span } from '../toon/fault'
import type { JsonBytes } from './json-bytes'

/** Where one tool result is in a message, and what the message says about it. */
export interface ToolResult {
  /** A JSON string that holds the result's text; or, in Gemini, the result itself as JSON. */
  span: Span
  /** Empty if the request does not say. */
  tool: string
  isError: boolean
  /** It must stay an object, so text goes in as `{"output": …}`. */
  needsWrapper?: boolean
}

/** One LLM API's way of placing tool results in a request. */
export interface Provider {
  /** The paths whose requests hold tool results. */
  paths: RegExp
  results(json: JsonBytes): Iterable<ToolResult>
}

/** The strings of a content field: itself, or its parts of the given type. */
export function* textsOf(
  json: JsonBytes,
  content: Span | undefined,
  partType = 'text',
): Generator<Span> {
  if (content && json.isString(content)) {
    yield content
  }
  for (const part of json.items(content)) {
    const { type, text } = json.members(part, 'type', 'text')
    if (json.name(type) === partType && text && json.isString(text)) {
      yield text
    }
  }
}

/**
 * Tools' names by the ids of their calls. Some clients reuse ids, so a result takes the name of the
 * latest call before it.
 */
export class ToolNames {
  private readonly names = new Map<string | undefined, string | undefined>()

  constructor(private readonly json: JsonBytes) {}

  addCall(id: Span | undefined, name: Span | undefined): void {
    this.names.set(this.json.name(id), this.json.name(name))
  }

  /** `nameInResult` is used when no call has the id. */
  nameOf(id: Span | undefined, nameInResult?: Span): string {
    return this.names.get(this.json.name(id)) ?? this.json.name(nameInResult) ?? ''
  }
}
