import type { Span } from '../../toon/fault'
import type { JsonBytes } from '../json-bytes'
import { type Provider, ToolCalls, textsOf } from '../provider'

export const geminiInteractions: Provider = {
  paths: /\/interactions\/?$/,
  *results(json) {
    const calls = new ToolCalls(json)
    for (const step of stepsIn(json, json.member(json.root, 'input'))) {
      const parts = json.members(
        step,
        'type',
        'id',
        'call_id',
        'name',
        'arguments',
        'result',
        'is_error',
      )
      const type = json.name(parts.type)
      if (type === 'function_call') {
        calls.add(parts.id, { name: parts.name, input: parts.arguments })
      }
      if (type !== 'function_result' || !parts.result) {
        continue
      }
      const call = calls.answeredBy(parts.call_id, parts)
      const spans = json.isObject(parts.result) ? [parts.result] : textsOf(json, parts.result)
      for (const span of spans) {
        yield { span, call, isError: json.isTrue(parts.is_error) }
      }
    }
  },
}

/** The input is one step, a list of steps, or a list of turns with steps as their content. */
function* stepsIn(json: JsonBytes, input: Span | undefined): Generator<Span> {
  for (const step of input && json.isObject(input) ? [input] : json.items(input)) {
    yield step
    yield* json.items(json.member(step, 'content'))
  }
}
