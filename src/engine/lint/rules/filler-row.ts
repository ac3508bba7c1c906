import { quoted } from '../../core/text'
import type { Header } from '../../toon/header'
import type { LintRule } from '../rule'

const FILLER = /^(?:- )?(?:[([]?(?:\.{3}|…)|\/\/ |\(?\d+ more\b)|^[|:, \t]*-{3}[-|:, \t]*$/
/** The first cell of a row that may sum up the others, and so be none of them. */
const TOTAL = /^(?:(?:grand |sub)?totals?|sum|average)[,|\t]/i

export const fillerRow: LintRule = {
  code: 'filler-row',
  summary:
    'A repeated header, a rule, an ellipsis or a `//` comment stands among members, and the count does not call for it.',
  example: {
    broken: 'pets[1]{id,name}:\n  id,name\n  1,Rex',
    repaired: 'pets[1]{id,name}:\n  1,Rex',
  },
  recover(reader, addFinding) {
    const fillers = new Map<Header, { at: number; line: string }>()
    return {
      member(header, members, from, to) {
        if (fillers.has(header) || !Array.isArray(members)) {
          return undefined
        }
        const line = reader.text.slice(from, to)
        // The count may be NaN, which vouches for no row.
        const isCounted = members.length < header.count
        if (header.fields && !isCounted && TOTAL.test(line)) {
          reader.markCountAssumed()
        }
        if (FILLER.test(line) || namesFields(line, header)) {
          fillers.set(header, { at: from, line })
        }
        return undefined
      },
      checkCount(header, found) {
        const filler = fillers.get(header)
        fillers.delete(header)
        if (!filler || found <= header.count) {
          return undefined
        }
        const message = `${quoted(filler.line)} looks like no data, but is counted as such. Remove it, or quote it.`
        addFinding({ at: filler.at, message })
        reader.markCountUnreliable()
        return undefined
      },
    }
  },
}

function namesFields(line: string, { fields, delimiter }: Header): boolean {
  const cells = line.toLowerCase().split(delimiter)
  return (
    cells.length === fields?.length &&
    fields.every(({ name }, index) => cells[index]?.trim() === name.toLowerCase())
  )
}
