import { plural, quoted } from '../core/text'
import type { Fault } from './fault'
import type { Header } from './header'

/** A fault in the spec's own terms. */
export function explainFault(fault: Fault, text: string): string {
  const source = quoted(text.slice(fault.start, fault.end))
  switch (fault.kind) {
    case 'tab-indent':
      return 'This line is indented with a tab; TOON indents with spaces.'
    case 'indentation':
      return `This line is indented by ${plural(fault.found, 'space')}, but its place calls for ${fault.expected}.`
    case 'blank-line':
      return 'A blank line is not allowed inside a list or table.'
    case 'count':
      return explainCount(fault.header, fault.found)
    case 'width':
      return `This row has ${plural(fault.found, 'cell')}, but its header names ${plural(fault.header.width, 'field')}.`
    case 'header':
      return `${source} has "[" before its colon, so it is read as an array header, but ${fault.reason}.`
    case 'misplaced-header':
      return `The header ${source} needs a key before its "[" here.`
    case 'missing-colon':
      return `${source} has no colon, so it is not a "key: value" line.`
    case 'not-a-row':
      return fault.header.keyed
        ? `${source} is in a keyed table, but has no "key:" before its cells.`
        : `${source} is in a table, but has a colon before its first delimiter, so it is not read as a row.`
    case 'not-an-item':
      return `${source} is in a list, but does not begin with "- ".`
    case 'trailing-content':
      return 'Nothing may follow a document whose root is an array or a keyed table.'
    case 'duplicate-key':
      return `The key ${quoted(fault.name)} appears twice in one object.`
    case 'unterminated-string':
      return 'This string has no closing quote on its line.'
    case 'text-after-quote':
      return 'Text follows the closing quote of this string.'
    case 'escape':
      return `TOON has no escape ${escapeAt(text, fault.at)}; it knows \\\\ \\" \\n \\r \\t, and \\uXXXX outside the surrogates.`
  }
}

/** A count in the unit of its header, such as "3 rows" or "1 entry". */
export function countMembers({ keyed, fields }: Header, count: number): string {
  return keyed ? plural(count, 'entry', 'entries') : plural(count, fields ? 'row' : 'item')
}

function explainCount(header: Header, found: number): string {
  const verb = found === 1 ? 'is' : 'are'
  return `The header declares ${countMembers(header, header.count)}, but ${found} ${verb} there.`
}

/** The escape that begins at a backslash, as far as it is safe to print. */
function escapeAt(text: string, backslash: number): string | undefined {
  const longest = text.slice(backslash, backslash + '\\uXXXX'.length)
  return /^\\(?:u\w{0,4}|[!-~])?/.exec(longest)?.[0]
}
