import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'

/**
 * A diff takes quadratic time, so past this many changed lines the whole text is shown as replaced.
 */
const MAX_CHANGED_LINES = 2000
const CONTEXT_LINES = 3
const NO_NEWLINE_NOTE = '\\ No newline at end of file\n'

/** The difference between two texts as `diff -u` prints it, or '' if they are equal. */
export function unifiedDiff(
  before: string,
  after: string,
  beforeName: string,
  afterName: string,
): string {
  if (before === after) {
    return ''
  }
  const options = {
    context: CONTEXT_LINES,
    maxEditLength: MAX_CHANGED_LINES,
    headerOptions: FILE_HEADERS_ONLY,
  }
  const patch = createTwoFilesPatch(
    beforeName,
    afterName,
    before,
    after,
    undefined,
    undefined,
    options,
  )
  if (patch !== undefined) {
    return patch
  }
  const removed = wholeTextHunk('-', before)
  const added = wholeTextHunk('+', after)
  const header = `--- ${beforeName}\n+++ ${afterName}\n@@ -${removed.range} +${added.range} @@\n`
  return header + removed.text + added.text
}

/** One side of a hunk that removes or adds every line of a text. */
function wholeTextHunk(sign: '-' | '+', text: string): { range: string; text: string } {
  if (text === '') {
    return { range: '0,0', text }
  }
  const lines = text.replace(/\n$/, '').split('\n')
  const signedLines = lines.map((line) => `${sign}${line}\n`).join('')
  const note = text.endsWith('\n') ? '' : NO_NEWLINE_NOTE
  return { range: `1,${lines.length}`, text: signedLines + note }
}
