export type Verdict = 'agreed' | 'outlier' | 'ambiguous' | 'inconclusive'

/** Without case, markup, articles and the punctuation around it, so that "**The db1**." is "db1". */
export function normalise(answer: string): string {
  const plain = answer
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*`"“”]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
  return plain
    .replace(/^answer: /, '')
    .replace(/^['(]|[.!')]{1,3}$/g, '')
    .replace(/^(?:the|an?) (?=\S)/, '')
}

/** The one choice that an answer gives; undefined if it gives none, several, or a denial of one. */
export function choiceIn(answer: string, choices: string[]): string | undefined {
  const said = normalise(answer)
  const exact = choices.find((choice) => normalise(choice) === said)
  if (exact !== undefined) return exact
  const words = (text: string): string =>
    ` ${text
      .replace(/[^\p{L}\p{N}.]+|\.(?!\d)/gu, ' ')
      .replace(/ +/g, ' ')
      .trim()} `
  const named = choices.filter((choice) => words(said).includes(words(normalise(choice))))
  const leads = named.length === 1 && words(said).startsWith(words(normalise(named[0]!)))
  return named.length === 1 && (leads || !/\b(not|never|neither)\b|n't\b/.test(said)) ? named[0] : undefined
}

/** `outlier` is the index of the one answer that differs, if that is the verdict. */
export function verdictOn(answers: string[]): { verdict: Verdict; agreement: number; outlier: number | undefined } {
  const sizes = answers.map((answer) => answers.filter((other) => other === answer).length)
  const largest = Math.max(0, ...sizes)
  const agreement = answers.length === 0 ? 0 : largest / answers.length
  if (answers.length < 2) return { verdict: 'inconclusive', agreement, outlier: undefined }
  if (largest === answers.length) return { verdict: 'agreed', agreement, outlier: undefined }
  const hasOutlier = answers.length >= 3 && largest === answers.length - 1
  return {
    verdict: hasOutlier ? 'outlier' : 'ambiguous',
    agreement,
    outlier: hasOutlier ? sizes.indexOf(1) : undefined,
  }
}
