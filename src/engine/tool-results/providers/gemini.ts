import type { Span } from '../../toon/fault'
import type { JsonBytes, Member } from '../json-bytes'
import type { Provider, ToolResult } from '../provider'

const EMPTY_OBJECT = /^\{\s*\}$/

export const gemini: Provider = {
  paths: /(:|%3A)(generateContent|streamGenerateContent|countTokens)$/i,
  *results(json) {
    // A request to count tokens may hold a whole request to generate content.
    const request = json.members(json.root, 'contents', 'generateContentRequest')
    const contents = request.contents ?? json.member(request.generateContentRequest, 'contents')
    for (const content of json.items(contents)) {
      for (const part of json.items(json.member(content, 'parts'))) {
        const result = resultIn(json, part)
        if (result) {
          yield result
        }
      }
    }
  },
}

function resultIn(json: JsonBytes, part: Span): ToolResult | undefined {
  const spellings = json.members(part, 'functionResponse', 'function_response')
  const functionResponse = spellings.functionResponse ?? spellings.function_response
  const { name, response, parts } = json.members(functionResponse, 'name', 'response', 'parts')
  // A response with media parts refers to them by `$ref`, which must stay JSON.
  if (!response || !json.isObject(response) || parts) {
    return undefined
  }
  const { error, output, result } = json.members(response, 'error', 'output', 'result')
  const tool = json.name(name) ?? ''
  const isError = error !== undefined && json.source(error) !== 'null'
  // The SDKs put a tool's return value under one of these two keys.
  const returned = output ?? result
  if (returned && isOnlyMember(json, returned, response)) {
    return { span: returned, tool, isError }
  }
  return { span: response, tool, isError, needsWrapper: true }
}

function isOnlyMember(json: JsonBytes, member: Member, object: Span): boolean {
  const before = json.source({ start: object.start, end: member.keyStart })
  const after = json.source({ start: member.end, end: object.end })
  return EMPTY_OBJECT.test(before + after)
}
