// Tells English that narrates from English that gives orders, for the density score.

const IRREGULAR =
  'ran|found|wrote|rewrote|made|took|got|went|saw|spent|met|broke|built|rebuilt|sent|had|did|was|were|told|thought|gave|left|lost|kept|began|came|spoke|forgot|agreed|said'
const PAST = `(?:[a-z]{2,}[a-df-z]ed|${IRREGULAR})`
/** Verbs of work done. Other words in -ed mostly open a description, as in "Shared cache". */
const WORK_VERB = `(?:add|ask|bump|call|chang|check|clean|clos|creat|debugg|decid|delet|deploy|discuss|dropp|finish|fix|implement|investigat|learn|look|merg|migrat|mov|notic|open|pair|patch|push|refactor|releas|remov|renam|replac|restart|revert|review|roll|shipp|start|switch|talk|test|tri|updat|upgrad|work)ed|${IRREGULAR}`
const OBJECT = String.raw`(?:the|an?|my|our|his|her|their|it|them|again|twice|two|three|\d+)\b`

const FIRST_PERSON = new RegExp(
  String.raw`\b(?:I|we)(?:['’]ve| \w+ly| then| also| just| have| had)? (?:${PAST}|been)\b|\bI(?:['’]m| am) `,
  'i',
)
const RECOUNTS = new RegExp(
  String.raw`\b(?:(?:he|she|they|user) (?:\w+ly |then |also |just |have |had )?${PAST}|today|yesterday|this (?:morning|afternoon|week)|last (?:night|week)|turn(?:s|ed) out|should have (?:${PAST}|run|been|done))\b(?!['’]s)`,
  'i',
)
const REPORTS_WORK = new RegExp(
  String.raw`(?:^|[.;:\]] |\d )(?:(?:then|finally|also|just) )?(?:(?:${WORK_VERB}) \S+ \S|(?:(?:the )?\w+ )?${PAST} ${OBJECT})`,
  'i',
)
const PRESENT = /\b(?:is|are)\b/i
const CONDITION = /^(?:if|when|whenever|unless|always|never)\b/i
const MODAL = new RegExp(
  String.raw`\b(?:must|(?<!\bI )should(?! have (?:${PAST}|run|been|done)\b)|(?:never|always)(?! ${PAST}\b)|shall|do not|don't|may not|(?:is|are) (?:required|forbidden))\b`,
  'i',
)
const IMPERATIVE =
  /^(?:use|keep|prefer|avoid|ask|run|write|check|name|require|ensure|treat|make|say|quote|do|only|no|every|all) /i

/** Whether the text tells of what someone did, or of a particular day. */
export function isPersonal(text: string): boolean {
  return (
    !CONDITION.test(text) &&
    (FIRST_PERSON.test(text) || (RECOUNTS.test(text) && !givesOrder(text, false)))
  )
}

/** Whether the text reports something that happened, with or without a subject. */
export function isNarrative(text: string): boolean {
  if (isPersonal(text)) {
    return true
  }
  return (
    REPORTS_WORK.test(text) &&
    !PRESENT.test(text) &&
    !CONDITION.test(text) &&
    !givesOrder(text, false)
  )
}

/** Whether the text states a rule. After a date, "Write the tests" is a to-do and not a rule. */
export function givesOrder(text: string, isDated: boolean): boolean {
  return MODAL.test(text) || (!isDated && IMPERATIVE.test(text))
}
