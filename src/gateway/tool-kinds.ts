import { getOwn, isContainer, isObject, type Value } from '../core/value'
import { isLongText } from '../formats/blocks'

// Part of transform 1: a change here would change running conversations.

/** `verbatim` tools read files or run commands, and models quote their text back in edits. */
export type ToolKind = 'verbatim' | 'listing' | 'other'

const KINDS: [ToolKind, RegExp][] = [
  ['verbatim', /\b(bash|shell|sh|zsh|powershell|terminal|cat|editor|interpreter|repl)\b/],
  ['listing', /\b(search|list|ls|find|glob|grep|query)\b/],
  [
    'verbatim',
    /\b(read|readfile|view|exec|cmd|command|python)\b|\b(open|get|load|fetch|show|download|edit|write)\b.*\b(files?|contents?|source|code|blob)\b/,
  ],
  ['verbatim', /\b(run|execute)\b.*\b(scripts?|code|tests?|programs?|process)\b|^(run|execute|open|edit|file|fs)$/],
]

const TEXT_KEYS = ['content', 'contents', 'text', 'stdout', 'stderr', 'output']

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

/** A flat record around a file's text or a command's output, as opposed to a JSON file that was itself read. */
export function isEnvelope(value: Value): boolean {
  if (Array.isArray(value))
    return value.some(isEnvelope) && value.every((item) => isObject(item) && !Object.values(item).some(isContainer))
  if (!isObject(value)) return false
  const isSmall = (member: Value): boolean => !isContainer(member) || !Object.values(member).some(isContainer)
  return TEXT_KEYS.some((key) => isLongText(getOwn(value, key) ?? null)) && Object.values(value).every(isSmall)
}
