import type { Edit } from '../core/edit'
import { limits, MAX_LISTED_DIAGNOSTICS } from '../core/limits'
import { Problem } from '../core/problem'
import { locator } from '../core/text'
import type { Value } from '../core/value'
import { explainFault } from '../toon/explain'
import { Reader } from '../toon/reader'
import type { Diagnostic } from './diagnostic'
import type { Finding, Fix, LintRule, Watchers } from './rule'
import { RULES } from './rules'
import { TolerantReader } from './tolerant-reader'
import { endWatching, listenerFor } from './watch'

export type { Diagnostic }

/** A finding, with the rule that made it. */
export interface RuleFinding extends Finding {
  code: string
  severity: Diagnostic['severity']
}

export interface FixableFinding extends RuleFinding {
  fix: Fix
}

export interface Lint {
  /** Exactly what the spec's strict mode says. */
  valid: boolean
  /** As its writer meant it, as far as that can be known. */
  value: Value
  errors: number
  warnings: number
  /** At most 100, errors before warnings, and then in the order of the text. */
  diagnostics: Diagnostic[]
  /**
   * With `keepFixes`: every finding that has a fix, and the new indentation that those which move
   * lines need.
   */
  fixable: FixableFinding[]
  reindents: Edit[]
}

/**
 * The strict reader gives the verdict. Only a document that it refuses is read again, tolerantly,
 * for the causes.
 */
export function lint(text: string, { keepFixes = false, rules = RULES } = {}): Lint {
  const strict = readStrictly(text, rules, new Findings(text, keepFixes))
  if ('result' in strict) {
    return strict.result
  }

  const findings = new Findings(text, keepFixes)
  const { value, canReindent } = readTolerantly(text, rules, findings)
  if (findings.errors === 0) {
    // No rule knows the cause, so the strict reader's own message stands.
    findings.add({ code: 'syntax' }, 'error', strict.refusal)
  }
  return findings.result(value, canReindent)
}

/** Sorts findings by position, and gives each its line and column. */
export function diagnosticsOf(text: string, findings: RuleFinding[]): Diagnostic[] {
  const locate = locator(text)
  return findings
    .toSorted((a, b) => a.at - b.at)
    .map(({ code, severity, at, message, fix }) => {
      const level = fix && fix.level !== 'recount' ? fix.level : null
      return {
        code,
        severity,
        ...locate(at),
        message,
        fix: level,
        ...(level && { remedy: fix?.does }),
      }
    })
}

function readStrictly(
  text: string,
  rules: LintRule[],
  findings: Findings,
): { result: Lint } | { refusal: Finding } {
  const watchers = findings.watchers(rules)
  let refusal: Finding | undefined
  const refuse: Reader['report'] = (fault) => {
    refusal = { at: fault.start, message: explainFault(fault, text) }
    throw refusal
  }
  try {
    const value = new Reader(text, refuse, { listener: listenerFor(text, watchers) }).document()
    endWatching(watchers)
    return { result: findings.result(value, true) }
  } catch (error) {
    if (refusal && error === refusal) {
      return { refusal }
    }
    throw error
  }
}

function readTolerantly(
  text: string,
  rules: LintRule[],
  findings: Findings,
): { value: Value; canReindent: boolean } {
  const watchers = findings.watchers(rules)
  const listener = listenerFor(text, watchers)
  const reader = new TolerantReader(text, listener, (edit) => findings.reindent(edit))
  for (const rule of rules) {
    if (!rule.recover) {
      continue
    }
    const addFinding = (finding: Finding): void => {
      const isOnTakenLine = finding.at >= reader.taken.start && finding.at <= reader.taken.to
      if (isOnTakenLine && !finding.fix) {
        reader.markLineUnfixable()
      }
      findings.add(rule, 'error', finding)
    }
    reader.use(rule.recover(reader, addFinding))
  }
  const value = reader.document()
  endWatching(watchers)
  return { value, canReindent: reader.canReindent }
}

/** Counts the findings of one reading, and keeps those to be listed or fixed. */
class Findings {
  errors = 0
  private warnings = 0
  private listed: RuleFinding[] = []
  private readonly fixable: RuleFinding[] = []
  private readonly reindents: Edit[] = []
  private editCount = 0
  private movesOnAssumption = false
  private otherFormat: RuleFinding | undefined

  constructor(
    private readonly text: string,
    private readonly keepFixes: boolean,
  ) {}

  watchers(rules: LintRule[]): Watchers[] {
    return rules.flatMap(
      (rule) => rule.watch?.(this.text, (finding) => this.add(rule, 'warning', finding)) ?? [],
    )
  }

  add({ code }: Pick<LintRule, 'code'>, severity: RuleFinding['severity'], finding: Finding): void {
    const ruleFinding = { code, severity, ...finding }
    if (code === 'other-format' && (severity === 'error' || this.errors === 0)) {
      this.otherFormat ??= ruleFinding
    }
    if (severity === 'error') {
      this.errors++
    } else {
      this.warnings++
    }
    this.listed.push(ruleFinding)
    // Trimming in batches bounds the memory without a sort for each finding.
    if (this.listed.length > 2 * MAX_LISTED_DIAGNOSTICS) {
      this.trim()
    }
    if (finding.fix?.movesLines && finding.fix.level !== 'safe') {
      this.movesOnAssumption = true
    }
    if (finding.fix && this.keepFixes) {
      this.fixable.push(ruleFinding)
      this.countEdits(Math.max(finding.fix.edits.length, 1))
    }
  }

  reindent(edit: Edit): void {
    if (!this.keepFixes) {
      return
    }
    this.reindents.push(edit)
    this.countEdits(1)
  }

  result(value: Value, canReindent: boolean): Lint {
    const valid = this.errors === 0
    // In a file of another format, everything else is a consequence.
    const { otherFormat } = this
    let { errors, warnings } = this
    if (otherFormat) {
      errors = valid ? 0 : 1
      warnings = valid ? 1 : 0
    }
    this.trim()
    const adjustForReindent = (ruleFinding: RuleFinding): RuleFinding => ({
      ...ruleFinding,
      fix: this.adjustForReindent(ruleFinding.fix, canReindent),
    })
    const diagnostics = diagnosticsOf(
      this.text,
      otherFormat ? [otherFormat] : this.listed.map(adjustForReindent),
    )
    const fixable = otherFormat ? [] : this.fixable.map(adjustForReindent).filter(hasFix)
    return { valid, value, errors, warnings, diagnostics, fixable, reindents: this.reindents }
  }

  /**
   * Lines move all together or not at all, so each fix that moves them is only as sure as the least
   * sure.
   */
  private adjustForReindent(fix: Fix | undefined, canReindent: boolean): Fix | undefined {
    if (!fix?.movesLines) {
      return fix
    }
    if (!canReindent) {
      return undefined
    }
    if (!this.movesOnAssumption || fix.level !== 'safe') {
      return fix
    }
    return {
      ...fix,
      level: 'assumed',
      does: `${fix.does} Assumes what the other indentation fixes assume.`,
    }
  }

  private trim(): void {
    const rank = ({ severity }: RuleFinding): number => (severity === 'error' ? 0 : 1)
    this.listed = this.listed
      .sort((a, b) => rank(a) - rank(b) || a.at - b.at)
      .slice(0, MAX_LISTED_DIAGNOSTICS)
  }

  private countEdits(count: number): void {
    this.editCount += count
    if (this.editCount > limits.repairEdits || this.fixable.length > limits.repairFixes) {
      const fixes = limits.repairFixes.toLocaleString('en')
      const edits = limits.repairEdits.toLocaleString('en')
      throw new Problem(
        'too-large',
        `The repair needs more than the limit of ${fixes} fixes or ${edits} edits.`,
      )
    }
  }
}

function hasFix(finding: RuleFinding): finding is FixableFinding {
  return finding.fix !== undefined
}
