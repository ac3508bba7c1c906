import { replaceEvery } from '../../../engine/core/replace'

export type Verdict = 'agreed' | 'outlier' | 'ambiguous' | 'inconclusive'

const FENCE = /^```[\w-]*\n(.*)\n```$/s
/**
 * What may stand around an answer. A mark is removed only as a pair, since `*` or `_` may be the
 * answer's own.
 */
const WRAPPINGS = [
  /^(?:[-*>]|#{1,6}|answer:) ([\p{L}\p{N}"`].*)$/u,
  /^(?:(?:it|that|the answer) is|it['’]s|the|an?) (.+)$/,
  /^(.*[^.,;:!?。])[.,;:!?。]{1,3}$/,
  /^\*(\S(?:.*\S)?)\*$/,
  /^_(.+)_$/,
  /^["“'‘](.+)["”'’]$/,
  /^\(([^()]+)\)$/,
]
const MAX_WRAPPINGS = 8
/** Where an answer ends and its reason begins. */
const REASON_START = /[.,;:!] | [-–—] | \(/

/**
 * Without case, markup, a lead-in and the punctuation around it, so that "It is **the db1**." is
 * "db1".
 */
export function normalise(answer: string): string {
  let text = answer.normalize('NFKC').toLowerCase().trim().replace(FENCE, '$1')
  text = replaceEvery(text, /\*\*([^*]+)\*\*/g, (_bold, inner) => inner)
  text = replaceEvery(text, /`([^`]+)`/g, (_code, inner) => inner)
  text = replaceEvery(text, /\s+/g, ' ').trim()
  for (let layer = 0; layer < MAX_WRAPPINGS; layer++) {
    const inner = WRAPPINGS.map((wrapping) => wrapping.exec(text)?.[1]).find(Boolean)
    if (!inner) {
      break
    }
    text = inner
  }
  return text
}

/**
 * The choice that an answer makes: it is that choice, or opens with it and then gives a reason that
 * names no other. A mere mention does not count, since "not db1" mentions db1.
 */
export function choiceIn(answer: string, choices: string[]): string | undefined {
  const options = choices.map((choice) => ({ choice, spelling: normalise(choice) }))
  const chosenBy = (text: string, normalised = normalise(text)): string | undefined =>
    choices.find((choice) => choice === text.trim()) ??
    options.find(({ spelling }) => spelling === normalised)?.choice
  const said = normalise(answer)
  const exact = chosenBy(answer, said)
  const end = said.search(REASON_START)
  if (exact !== undefined || end < 0) {
    return exact
  }
  const opening = chosenBy(said.slice(0, end))
  const words = (text: string): string => ` ${replaceEvery(text, /[^\p{L}\p{N}]+/gu, ' ').trim()} `
  const reason = words(said.slice(end))
  const namesAnother = options.some(
    ({ choice, spelling }) => choice !== opening && reason.includes(words(spelling)),
  )
  return namesAnother ? undefined : opening
}

/**
 * Compares normalised answers. `outlier` is the index of the one answer that differs, if that is
 * the verdict.
 */
export function verdictOn(answers: string[]): {
  verdict: Verdict
  agreement: number
  outlier: number | undefined
} {
  const sizes = answers.map((answer) => answers.filter((other) => other === answer).length)
  const largest = Math.max(0, ...sizes)
  const agreement = answers.length === 0 ? 0 : largest / answers.length
  if (answers.length < 2) {
    return { verdict: 'inconclusive', agreement, outlier: undefined }
  }
  if (largest === answers.length) {
    return { verdict: 'agreed', agreement, outlier: undefined }
  }
  const hasOutlier = answers.length >= 3 && largest === answers.length - 1
  return {
    verdict: hasOutlier ? 'outlier' : 'ambiguous',
    agreement,
    outlier: hasOutlier ? sizes.indexOf(1) : undefined,
  }
}
