import type { Provider } from '../provider'

export const gemini: Provider = {
  paths: /(:|%3A)(generateContent|streamGenerateContent|countTokens)$/i,
  *results(json) {
    const { contents, generateContentRequest } = json.members(
      json.root,
      'contents',
      'generateContentRequest',
    )
    for (const content of json.items(
      contents ?? json.members(generateContentRequest, 'contents').contents,
    )) {
      for (const part of json.items(json.members(content, 'parts').parts)) {
        const { functionResponse, function_response } = json.members(
          part,
          'functionResponse',
          'function_response',
        )
        const { name, response, parts } = json.members(
          functionResponse ?? function_response,
          'name',
          'response',
          'parts',
        )
        // A response with media refers to it by `$ref`, which must stay JSON.
        if (!response || !json.isObject(response) || parts) {
          continue
        }
        const { error, output, result } = json.members(response, 'error', 'output', 'result')
        const tool = json.name(name) ?? ''
        const isError = error !== undefined && json.source(error) !== 'null'
        // The SDKs put a tool's return value under one of these keys. If it stands alone there, it is the result.
        const inner = output ?? result
        const around =
          inner &&
          json.source({ start: response.start, end: inner.keyStart }) +
            json.source({ start: inner.end, end: response.end })
        yield inner && /^\{\s*\}$/.test(around!)
          ? { span: inner, tool, isError }
          : { span: response, tool, isError, needsWrapper: true }
      }
    }
  },
}
