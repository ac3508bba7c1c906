import { getOwn, isObject, type Value } from '../core/value'
import { isLongText } from '../formats/blocks'

// Part of transform 1: a change here would change running conversations.

/** `verbatim` tools read files or run commands, and models quote their text back in edits. */
export type ToolKind = 'verbatim' | 'listing' | 'other'

/** The first that fits the name's words decides. In doubt a tool is `verbatim`, which costs only a saving. */
const KINDS: [ToolKind, RegExp][] = [
  [
    'verbatim',
    /\b(bash|shell|sh|zsh|ssh|powershell|terminal|cat|editor|interpreter|repl)\b|(read|view|get|open) ?file/,
  ],
  ['listing', /\b(search|list|ls|find|glob|grep|query)\b/],
  ['verbatim', /(?<!pro)file|command|\b(read|view|edit|exec|execution|cmd|python|fs|git show)\b/],
  [
    'verbatim',
    /\b(open|get|load|fetch|show|download|retrieve)\b.*\b(contents?|source|code|blob)\b/,
  ],
  [
    'verbatim',
    /\b(run|execute)\b.*\b(scripts?|code|tests?|programs?|process)\b|^(run|execute|open)$/,
  ],
]

const TEXT_KEYS = ['content', 'contents', 'text', 'stdout', 'stderr', 'output']
const ENVELOPE_KEY =
  /path|file|url|line|code|status|err|size|bytes|length|time|duration|truncat|^(name|type|mime_?type|encoding|sha|language|command|cmd|cwd|pid|signal|ok|success|interrupted|is_?image|offset|limit|metadata|_links)$/i

export function kindOfTool(name: string): ToolKind {
  // Clients put an MCP server's name first, as in mcp__files__read.
  const words = name
    .split('__')
    .at(-1)!
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
  return KINDS.find(([, pattern]) => pattern.test(words))?.[0] ?? 'other'
}

/** A record around a file's text or a command's output, as opposed to a JSON file that was itself read. */
export function isEnvelope(value: Value): boolean {
  if (Array.isArray(value)) {
    return value.some(isEnvelope) && value.every(isObject)
  }
  if (!isObject(value)) {
    return false
  }
  const hasText = TEXT_KEYS.some((key) => isLongText(getOwn(value, key) ?? null))
  return (
    hasText && Object.keys(value).every((key) => TEXT_KEYS.includes(key) || ENVELOPE_KEY.test(key))
  )
}
