import type { Span } from '../toon/fault'
import type { JsonBytes } from './json-bytes'

export interface ToolResult {
  /** A JSON string that holds the result's text; or, in Gemini, the result itself as JSON. */
  span: Span
  /** Empty if the request does not say. */
  tool: string
  isError: boolean
  /** It must stay an object, so text goes in as `{"output": …}`. */
  needsWrapper?: boolean
}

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
  if (json.isString(content)) {
    yield content!
  }
  for (const part of json.items(content)) {
    const { type, text } = json.members(part, 'type', 'text')
    if (json.name(type) === partType && json.isString(text)) {
      yield text!
    }
  }
}

/** Tools' names by the ids of their calls. Some clients reuse ids, so a result takes the latest call before it. */
export class Calls {
  private readonly names = new Map<string | undefined, string | undefined>()

  constructor(private readonly json: JsonBytes) {}

  note(id: Span | undefined, name: Span | undefined): void {
    this.names.set(this.json.name(id), this.json.name(name))
  }

  nameOf(id: Span | undefined, own?: Span): string {
    return this.names.get(this.json.name(id)) ?? this.json.name(own) ?? ''
  }
}
