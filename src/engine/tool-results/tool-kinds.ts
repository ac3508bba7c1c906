import { getOwn, isObject, type Value } from '../core/value'
import { isLongText } from '../formats/blocks'
import { wordsOf } from './tool-call'

// Part of transform 1: a change here would change running conversations.

/**
 * `verbatim` tools read files or run commands, and models quote their text back in edits.
 * `listing` tools search or list, so their results are rows.
 */
export type ToolKind = 'verbatim' | 'listing' | 'other'

/**
 * The first pattern that matches the words of a tool's name decides. In doubt a tool is `verbatim`,
 * since that mistake costs only a saving.
 */
const NAME_PATTERNS: { kind: ToolKind; pattern: RegExp }[] = [
  {
    kind: 'verbatim',
    pattern:
      /\b(bash|shell|sh|zsh|ssh|powershell|terminal|cat|editor|interpreter|repl)\b|(read|view|get|open) ?file/,
  },
  { kind: 'listing', pattern: /\b(search|list|ls|find|glob|grep|query)\b/ },
  {
    kind: 'verbatim',
    pattern: /(?<!pro)file|command|\b(read|view|edit|exec|execution|cmd|python|fs|git show)\b/,
  },
  {
    kind: 'verbatim',
    pattern: /\b(open|get|load|fetch|show|download|retrieve)\b.*\b(contents?|source|code|blob)\b/,
  },
  {
    kind: 'verbatim',
    pattern: /\b(run|execute)\b.*\b(scripts?|code|tests?|programs?|process)\b|^(run|execute|open)$/,
  },
]

/** These show a file or a command's output too, although the patterns above miss them. */
const OUTPUT_READER = /\b(task output|stdin)\b|^(head|tail)\b/

/** Where an envelope keeps its text. */
const TEXT_KEYS = ['content', 'contents', 'text', 'stdout', 'stderr', 'output']
/** What an envelope may say about its text. */
const ENVELOPE_KEY =
  /path|file|url|line|code|status|err|size|bytes|length|time|duration|truncat|^(name|type|mime_?type|encoding|sha|language|command|cmd|cwd|pid|signal|ok|success|interrupted|is_?image|offset|limit|metadata|_links)$/i

export function kindOfTool(name: string): ToolKind {
  const words = wordsOf(name)
  return NAME_PATTERNS.find(({ pattern }) => pattern.test(words))?.kind ?? 'other'
}

/** Whether a tool of this name shows a file or a command's output. */
export function isVerbatimTool(name: string): boolean {
  return kindOfTool(name) === 'verbatim' || OUTPUT_READER.test(wordsOf(name))
}

/**
 * Whether the value is a record around a file's text or a command's output, such as
 * `{path, content}`, as opposed to a JSON file that was itself read.
 */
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
