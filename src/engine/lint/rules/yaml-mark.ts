import type { LintRule } from '../rule'

/** An anchor, which every alias needs, or a tag of YAML's own. */
const MARK = /^(?:&[\w-]+|!![a-z]+)(?: |$)/

export const yamlMark: LintRule = {
  code: 'yaml-mark',
  summary: 'A YAML anchor or tag is read as part of the value.',
  example: { broken: 'port: &default 80', repaired: 'port: 80' },
  watch(_text, addFinding) {
    function check(text: string, at: number): void {
      if (MARK.test(text)) {
        addFinding({
          at,
          message: 'TOON has no anchors or tags, so this is read as text. Remove it, or quote it.',
        })
      }
    }
    return {
      initials: '&!',
      key: ({ name, start }) => check(name, start),
      scalar(value, { start }) {
        if (typeof value === 'string') {
          check(value, start)
        }
      },
    }
  },
}
