import { type Provider, ToolNames, textsOf } from '../provider'

export const anthropic: Provider = {
  paths: /\/messages(\/count_tokens)?\/?$/,
  *results(json) {
    const toolNames = new ToolNames(json)
    for (const message of json.items(json.member(json.root, 'messages'))) {
      for (const block of json.items(json.member(message, 'content'))) {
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
          toolNames.addCall(id, name)
        }
        if (json.name(type) !== 'tool_result') {
          continue
        }
        for (const span of textsOf(json, content)) {
          yield { span, tool: toolNames.nameOf(tool_use_id), isError: json.isTrue(is_error) }
        }
      }
    }
  },
}
