import { MIB } from '../core/limits'
import type { Span } from '../toon/fault'
import type { JsonBytes } from './json-bytes'
import { parseOrUndefined, type ToolCall, UNKNOWN_CALL } from './tool-call'

/** Larger arguments are not parsed, since a history repeats them on every turn. */
const MAX_INPUT_BYTES = MIB

/** Where one tool result is in a message, and what the message says about it. */
export interface ToolResult {
  /** A JSON string that holds the result's text; or, in Gemini, the result itself as JSON. */
  span: Span
  call: ToolCall
  isError: boolean
  /** It must stay an object, so text goes in as `{"output": …}`. */
  needsWrapper?: boolean
  /** The model has answered since, so it has seen this result before. */
  isReplay?: boolean
}

/** Among a conversation's results, the place of something that the model said. */
export const MODEL_TURN = 'model-turn'
export type Step = ToolResult | typeof MODEL_TURN

/** A conversation's results, with those before the model's last turn marked as replays. */
export function resultsOf(conversation: Iterable<Step>): ToolResult[] {
  const steps = [...conversation]
  const lastTurn = steps.lastIndexOf(MODEL_TURN)
  return steps.flatMap((step, index) =>
    step === MODEL_TURN ? [] : { ...step, isReplay: index < lastTurn },
  )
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

/** The parts of a tool call, wherever an API keeps them. */
export interface CallSpans {
  name?: Span
  input?: Span
  /** `{"type": "direct"}` if the model made the call, and another type if its program did. */
  caller?: Span
}

/** The call that these parts describe. */
export function callOf(json: JsonBytes, { name, input, caller }: CallSpans): ToolCall {
  const callerType = json.name(json.member(caller, 'type'))
  const isReadable = input !== undefined && input.end - input.start <= MAX_INPUT_BYTES
  return {
    name: json.name(name) ?? '',
    isForProgram: callerType !== undefined && callerType !== 'direct',
    input: () => (isReadable ? parseOrUndefined(json.source(input)) : undefined),
  }
}

/**
 * A history's calls by id. Some clients reuse ids, so a result answers the latest call before it.
 */
export class ToolCalls {
  private readonly calls = new Map<string | undefined, ToolCall>()

  constructor(private readonly json: JsonBytes) {}

  add(id: Span | undefined, spans: CallSpans): void {
    this.calls.set(this.json.name(id), callOf(this.json, spans))
  }

  /** The call with this id, completed by what the result itself says of it. */
  answeredBy(id: Span | undefined, inResult: CallSpans = {}): ToolCall {
    const call = this.calls.get(this.json.name(id)) ?? UNKNOWN_CALL
    const stated = callOf(this.json, inResult)
    return {
      name: call.name || stated.name,
      isForProgram: call.isForProgram || stated.isForProgram,
      input: call.input,
    }
  }
}
