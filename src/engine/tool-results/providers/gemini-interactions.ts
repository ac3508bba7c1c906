import type { Span } from '../../toon/fault'
import type { JsonBytes } from '../json-bytes'
import { MODEL_TURN, type Provider, resultsOf, type Step, ToolCalls, textsOf } from '../provider'

const MODEL_STEPS = ['function_call', 'model_output', 'thought']

export const geminiInteractions: Provider = {
  paths: /\/interactions\/?$/,
  results: (json) => resultsOf(stepsIn(json)),
}

function* stepsIn(json: JsonBytes): Generator<Step> {
  const calls = new ToolCalls(json)
  for (const item of itemsIn(json, json.member(json.root, 'input'))) {
    const parts = json.members(
      item,
      'type',
      'role',
      'id',
      'call_id',
      'name',
      'arguments',
      'result',
      'is_error',
    )
    const type = json.name(parts.type) ?? ''
    if (MODEL_STEPS.includes(type) || json.name(parts.role) === 'model') {
      yield MODEL_TURN
    }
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
}

/** The input is one step, a list of steps, or a list of turns with steps as their content. */
function* itemsIn(json: JsonBytes, input: Span | undefined): Generator<Span> {
  for (const item of input && json.isObject(input) ? [input] : json.items(input)) {
    yield item
    yield* json.items(json.member(item, 'content'))
  }
}
