import { unwanted } from './assertions'
import { type Breach, isMeantAsText, Outcome, type Site } from './outcome'
import type { Steps } from './steps'

/**
 * What to say when a value fits no branch of `anyOf` or `oneOf`: what is wrong with it for the one
 * branch that its writer most likely meant, and nothing about the others.
 */
export function explainAlternatives(branches: Outcome[], site: Site, steps: Steps): Outcome {
  steps.take(branches.reduce((total, { breaches }) => total + breaches.length, 0))
  const kindBreaches = branches.map((branch) => wrongKindAt(branch, site))
  const ofRightKind = branches.filter((_branch, index) => !kindBreaches[index])
  if (ofRightKind.length === 0) {
    return merged(kindBreaches as Breach[], steps)
  }

  const tags = ofRightKind.map((branch) => wrongTag(branch, site))
  const ofRightTag = ofRightKind.filter((_branch, index) => !tags[index])
  const isUnknownTag =
    tags.length > 1 && tags.every((tag) => tag && tag.site.key === tags[0]?.site.key)
  if (isUnknownTag) {
    return merged(tags as Breach[], steps)
  }
  const candidates = ofRightTag.length > 0 ? ofRightTag : ofRightKind
  return candidates.reduce((best, branch) => (distance(branch) < distance(best) ? branch : best))
}

/** Quotes alone mend a value that is meant as text, so it does not count against a branch. */
function distance({ count, meantAsText }: Outcome): number {
  return count - meantAsText.length
}

function wrongKindAt({ breaches }: Outcome, site: Site): Breach | undefined {
  return breaches.find((breach) => breach.site === site && breach.wanted)
}

/** A tag is a member with one allowed value, such as `kind: circle`, which picks the branch. */
function wrongTag({ breaches }: Outcome, site: Site): Breach | undefined {
  return breaches.find(
    (breach) =>
      breach.site.parent === site && breach.wanted?.values.length === 1 && !spellsTag(breach),
  )
}

function spellsTag(breach: Breach): boolean {
  const { holder, key } = breach.site
  return isMeantAsText(breach) && String(Reflect.get(holder, key)) === breach.wanted?.values[0]
}

/** One breach that lists all that the branches would take in place of a value. */
function merged(breaches: Breach[], steps: Steps): Outcome {
  const wanted = breaches.flatMap((breach) => breach.wanted ?? [])
  steps.take(wanted.reduce((total, { values }) => total + values.length, 0))
  const outcome = new Outcome()
  outcome.add(
    unwanted(breaches[0]!.site, {
      types: [...new Set(wanted.flatMap(({ types }) => types))],
      values: [...new Set(wanted.flatMap(({ values }) => values))],
      valueTypes: [...new Set(wanted.flatMap(({ valueTypes }) => valueTypes))],
    }),
  )
  return outcome
}
