import { Calls, type Provider, textsOf } from '../provider'

export const anthropic: Provider = {
  paths: /\/messages(\/count_tokens)?\/?$/,
  *results(json) {
    const calls = new Calls(json)
    for (const message of json.items(json.members(json.root, 'messages').messages)) {
      for (const block of json.items(json.members(message, 'content').content)) {
        const { type, id, name, tool_use_id, content, is_error } = json.members(
          block,
          'type',
          'id',
          'name',
          'tool_use_id',
          'content',
          'is_error',
        )
        if (json.name(type) === 'tool_use') {
          calls.note(id, name)
        }
        if (json.name(type) !== 'tool_result') {
          continue
        }
        for (const span of textsOf(json, content)) {
          yield { span, tool: calls.nameOf(tool_use_id), isError: json.isTrue(is_error) }
        }
      }
    }
  },
}
