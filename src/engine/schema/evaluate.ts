import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { isContainer, isObject, type Value, type ValueObject } from '../core/value'
import { explainAlternatives } from './alternatives'
import { checkAssertions, checkCount, wrongKind } from './assertions'
import { Outcome, type Site, valueAt } from './outcome'
import type { Steps } from './steps'
import type { Resource, Subschema } from './subschema'

/** Six subschemas for each level of the deepest document, and well within the stack. */
const MAX_NESTING = 600
const MAX_SHOWN_KEYS = 20
/** This bounds memory: each failed branch holds its breaches until one branch is chosen. */
const MAX_HELD_BREACHES = 200_000

/** The members of a value that some subschema has judged. Only `unevaluated…` needs to know. */
type Judged = Set<string | number> | undefined

/** Applies a schema to the value at a site. */
export function evaluate(schema: Subschema, site: Site, steps: Steps): Outcome {
  return new Evaluation(steps).attempt(schema, site)
}

class Evaluation {
  /** The resource of each subschema that is being applied, outermost first. */
  private readonly scope: Resource[] = []
  private heldBreaches = 0

  constructor(private readonly steps: Steps) {}

  /** Applies a schema apart from the others. What it judged counts only if it passes. */
  attempt(schema: Subschema, site: Site, judged?: Judged): Outcome {
    const outcome = new Outcome()
    const own: Judged = judged && new Set()
    this.apply(schema, site, outcome, own)
    if (outcome.count === 0) {
      this.addJudged(own, judged)
    }
    return outcome
  }

  private apply(schema: Subschema, site: Site, outcome: Outcome, judged?: Judged): void {
    this.steps.take(1)
    if (schema.forbids) {
      outcome.add({ site, isOfKey: true, says: () => 'is not allowed. Leave it out.' })
      return
    }
    const breach = wrongKind(schema, site, this.steps)
    if (breach) {
      outcome.add(breach)
      return
    }
    if (this.scope.push(schema.resource) > MAX_NESTING) {
      throw tooCostly(`nests more than ${MAX_NESTING} subschemas`)
    }
    const value = valueAt(site)
    const own: Judged = schema.unevaluatedItems || schema.unevaluatedProperties ? new Set() : judged
    checkAssertions(schema, site, outcome, this.steps)
    this.applyInPlace(schema, site, outcome, own)
    if (Array.isArray(value)) {
      this.applyToItems(schema, value, site, outcome, own)
    } else if (isObject(value)) {
      this.applyToMembers(schema, value, site, outcome, own)
    }
    if (own !== judged) {
      this.addJudged(own, judged)
    }
    this.scope.pop()
  }

  private applyInPlace(schema: Subschema, site: Site, outcome: Outcome, judged: Judged): void {
    if (schema.ref) {
      this.apply(schema.ref, site, outcome, judged)
    }
    if (schema.dynamicRef) {
      const { anchor, fallback } = schema.dynamicRef
      this.steps.take(this.scope.length)
      const outermost = this.scope.find(({ dynamicAnchors }) => dynamicAnchors.has(anchor))
      this.apply(outermost?.dynamicAnchors.get(anchor) ?? fallback, site, outcome, judged)
    }
    for (const part of schema.allOf ?? []) {
      this.apply(part, site, outcome, judged)
    }
    if (schema.anyOf) {
      this.applyAlternatives(schema.anyOf, false, site, outcome, judged)
    }
    if (schema.oneOf) {
      this.applyAlternatives(schema.oneOf, true, site, outcome, judged)
    }
    const { not } = schema
    if (not && this.attempt(not, site).count === 0) {
      outcome.add({ site, says: () => describeNot(not) })
    }
    if (schema.if) {
      const holds = this.attempt(schema.if, site, judged).count === 0
      const consequence = holds ? schema.ifTrue : schema.ifFalse
      if (consequence) {
        this.apply(consequence, site, outcome, judged)
      }
    }
  }

  private applyAlternatives(
    branches: Subschema[],
    isExclusive: boolean,
    site: Site,
    outcome: Outcome,
    judged: Judged,
  ): void {
    const heldBefore = this.heldBreaches
    const failures: Outcome[] = []
    let fits = 0
    for (const branch of branches) {
      const result = this.attempt(branch, site, judged)
      if (result.count > 0) {
        failures.push(result)
        this.hold(result)
      } else if (++fits === 1 && !isExclusive && !judged) {
        break
      }
    }
    this.heldBreaches = heldBefore
    if (fits === 0) {
      const explained = explainAlternatives(failures, site, this.steps)
      this.steps.take(explained.meantAsText.length)
      outcome.addAll(explained)
      // No branch passed, so every member would otherwise be reported again as unexpected.
      const value = valueAt(site)
      if (judged && isContainer(value)) {
        this.addJudged(Array.isArray(value) ? value.keys() : Object.keys(value), judged)
      }
    } else if (isExclusive && fits > 1) {
      outcome.add({
        site,
        says: () => `must fit exactly one of the schema's alternatives, but fits ${fits}.`,
      })
    }
  }

  private applyToItems(
    schema: Subschema,
    items: Value[],
    parent: Site,
    outcome: Outcome,
    judged: Judged,
  ): void {
    const { prefixItems, contains, unevaluatedItems } = schema
    let matches = 0
    this.steps.take(items.length)
    for (const key of items.keys()) {
      const site = { holder: items, key, parent }
      const isMatch = contains !== undefined && this.attempt(contains, site).count === 0
      const rest = isMatch || judged?.has(key) ? undefined : unevaluatedItems
      const itemSchema = prefixItems?.[key] ?? schema.items ?? rest
      if (itemSchema) {
        this.apply(itemSchema, site, outcome)
      }
      if (itemSchema || isMatch) {
        judged?.add(key)
      }
      matches += Number(isMatch)
    }
    if (contains) {
      const { minContains = 1, maxContains } = schema
      const fail = (says: () => string): void => outcome.add({ site: parent, says })
      checkCount(matches, minContains, maxContains, 'item', fail, ` fitting ${nameOf(contains)}`)
    }
  }

  private applyToMembers(
    schema: Subschema,
    object: ValueObject,
    parent: Site,
    outcome: Outcome,
    judged: Judged,
  ): void {
    for (const [key, dependent] of schema.dependentSchemas ?? []) {
      this.steps.take(1)
      if (Object.hasOwn(object, key)) {
        this.apply(dependent, parent, outcome, judged)
      }
    }
    for (const key of Object.keys(object)) {
      this.steps.take(1)
      const site = { holder: object, key, parent }
      if (schema.propertyNames) {
        this.applyToName(schema.propertyNames, site, outcome)
      }
      const named = this.schemasNaming(schema, key)
      for (const member of named) {
        this.apply(member, site, outcome)
      }
      const unevaluated = judged?.has(key) ? undefined : schema.unevaluatedProperties
      const rest = named.length > 0 ? undefined : (schema.additionalProperties ?? unevaluated)
      if (rest?.forbids) {
        outcome.add({ site, isOfKey: true, says: () => describeUnknownKey(schema) })
      } else if (rest) {
        this.apply(rest, site, outcome)
      }
      if (rest || named.length > 0) {
        judged?.add(key)
      }
    }
  }

  private schemasNaming({ properties, patternProperties }: Subschema, key: string): Subschema[] {
    const property = properties?.get(key)
    const named = property ? [property] : []
    for (const [pattern, member] of patternProperties ?? []) {
      if (pattern.test(key, this.steps)) {
        named.push(member)
      }
    }
    return named
  }

  private applyToName(schema: Subschema, site: Site, outcome: Outcome): void {
    const [breach] = this.attempt(schema, { holder: [site.key], key: 0 }).breaches
    if (breach) {
      outcome.add({ site, isOfKey: true, says: () => `has a name that ${breach.says()}` })
    }
  }

  private addJudged(keys: Iterable<string | number> | undefined, judged: Judged): void {
    for (const key of (judged && keys) ?? []) {
      this.steps.take(1)
      judged?.add(key)
    }
  }

  private hold({ breaches, meantAsText }: Outcome): void {
    this.heldBreaches += breaches.length + meantAsText.length
    if (this.heldBreaches > MAX_HELD_BREACHES) {
      throw tooCostly(`weighs more than ${MAX_HELD_BREACHES.toLocaleString('en')} faults at once`)
    }
  }
}

function tooCostly(reason: string): Problem {
  return new Problem('schema-too-costly', `Checking this document ${reason}.`)
}

function nameOf({ pointer }: Subschema): string {
  return `the schema's ${quoted(pointer)}`
}

function describeNot(not: Subschema): string {
  return `must not fit ${nameOf(not)}, but does.`
}

function describeUnknownKey({
  properties,
  patternProperties,
  additionalProperties,
}: Subschema): string {
  const keys = [...(properties?.keys() ?? [])]
  const isWholeList = additionalProperties && !patternProperties && keys.length <= MAX_SHOWN_KEYS
  return isWholeList && keys.length > 0
    ? `is not an allowed key. The keys are ${keys.map((key) => quoted(key)).join(', ')}.`
    : 'is not an allowed key. Leave it out.'
}
