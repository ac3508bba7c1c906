import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'

/** The search takes the square of this, so past it the whole text is shown as replaced. */
const MAX_CHANGED_LINES = 2000

export function unifiedDiff(
  before: string,
  after: string,
  beforeName: string,
  afterName: string,
): string {
  if (before === after) {
    return ''
  }
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY }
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
  const [removed, added] = [signed('-', before), signed('+', after)]
  return `--- ${beforeName}\n+++ ${afterName}\n@@ -${removed.range} +${added.range} @@\n${removed.text}${added.text}`
}

function signed(sign: string, text: string): { range: string; text: string } {
  if (text === '') {
    return { range: '0,0', text }
  }
  const lines = text.replace(/\n$/, '').split('\n')
  return {
    range: `1,${lines.length}`,
    text: `${sign}${lines.join(`\n${sign}`)}\n${text.endsWith('\n') ? '' : '\\ No newline at end of file\n'}`,
  }
}
