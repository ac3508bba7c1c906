import type { Edit } from '../core/edit'
import { MAX_LISTED_DIAGNOSTICS, MAX_REPAIR_EDITS, MAX_REPAIR_FIXES } from '../core/limits'
import { Problem } from '../core/problem'
import { locator } from '../core/text'
import type { Value } from '../core/value'
import { explainFault } from '../toon/explain'
import { Reader } from '../toon/reader'
import type { Finding, Fix, Rule, Watchers } from './rule'
import { RULES } from './rules'
import { TolerantReader } from './tolerant-reader'
import { listenerFor } from './watch'

export interface Diagnostic {
  code: string
  severity: 'error' | 'warning'
  line: number
  column: number
  message: string
  fix: 'safe' | 'assumed' | null
  /** What the fix does, or assumes. */
  remedy?: string
}

export interface Told extends Finding {
  code: string
  severity: Diagnostic['severity']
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
  /** With `keepFixes`: every finding that has a fix, and the new indentation that those which move lines need. */
  fixable: Told[]
  reindents: Edit[]
}

/** The strict reader gives the verdict. Only a document that it refuses is read again, tolerantly, for the causes. */
export function lint(text: string, { keepFixes = false, rules = RULES } = {}): Lint {
  let findings = new Findings(text, keepFixes)
  let refusal: Finding | undefined
  try {
    const watchers = findings.watchers(rules)
    const refuse: Reader['report'] = (fault) => {
      refusal = { at: fault.start, message: explainFault(fault, text) }
      throw refusal
    }
    const value = new Reader(text, refuse, { listener: listenerFor(text, watchers) }).document()
    for (const watcher of watchers) {
      watcher.end?.()
    }
    return findings.result(value, false)
  } catch (error) {
    if (!refusal || error !== refusal) {
      throw error
    }
  }

  findings = new Findings(text, keepFixes)
  const watchers = findings.watchers(rules)
  const reader = new TolerantReader(text, listenerFor(text, watchers), (edit) =>
    findings.reindent(edit),
  )
  const recovering = rules.filter((rule) => rule.recover)
  for (const rule of recovering) {
    const tell = (finding: Finding): void => {
      if (!finding.fix && finding.at >= reader.taken.start && finding.at <= reader.taken.to) {
        reader.troubledAt = reader.taken.start
      }
      findings.add(rule, 'error', finding)
    }
    reader.use(rule.recover!(reader, tell))
  }
  const value = reader.document()
  for (const watcher of watchers) {
    watcher.end?.()
  }
  if (findings.errors === 0) {
    findings.add({ code: 'syntax' }, 'error', refusal)
  }
  return findings.result(value, reader.hasStrays)
}

/** Places findings in the text. */
export function diagnosticsOf(text: string, findings: Told[]): Diagnostic[] {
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

class Findings {
  errors = 0
  private warnings = 0
  private listed: Told[] = []
  private readonly fixable: Told[] = []
  private readonly reindents: Edit[] = []
  private editCount = 0
  private movesOnAssumption = false
  private foreign: Told | undefined

  constructor(
    private readonly text: string,
    private readonly keepFixes: boolean,
  ) {}

  watchers(rules: Rule[]): Watchers[] {
    return rules.flatMap(
      (rule) => rule.watch?.(this.text, (finding) => this.add(rule, 'warning', finding)) ?? [],
    )
  }

  add({ code }: Pick<Rule, 'code'>, severity: Told['severity'], finding: Finding): void {
    const told = { code, severity, ...finding }
    if (code === 'other-format' && (severity === 'error' || this.errors === 0)) {
      this.foreign ??= told
    }
    this[severity === 'error' ? 'errors' : 'warnings']++
    if (this.listed.push(told) > 2 * MAX_LISTED_DIAGNOSTICS) {
      this.trim()
    }
    if (finding.fix?.movesLines && finding.fix.level !== 'safe') {
      this.movesOnAssumption = true
    }
    if (finding.fix && this.keepFixes) {
      this.fixable.push(told)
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

  result(value: Value, hasStrays: boolean): Lint {
    const valid = this.errors === 0
    // In a file of another format, everything else is a consequence.
    const { foreign } = this
    const { errors, warnings } = foreign
      ? { errors: valid ? 0 : 1, warnings: valid ? 1 : 0 }
      : { errors: this.errors, warnings: this.warnings }
    this.trim()
    const settle = (told: Told): Told => ({ ...told, fix: this.settle(told.fix, hasStrays) })
    const diagnostics = diagnosticsOf(this.text, foreign ? [foreign] : this.listed.map(settle))
    const fixable = foreign ? [] : this.fixable.map(settle).filter(({ fix }) => fix)
    return { valid, value, errors, warnings, diagnostics, fixable, reindents: this.reindents }
  }

  /** Lines move all together or not at all, so each fix that moves them is only as sure as the least sure. */
  private settle(fix: Fix | undefined, hasStrays: boolean): Fix | undefined {
    if (!fix?.movesLines) {
      return fix
    }
    if (hasStrays) {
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
    const rank = ({ severity }: Told): number => (severity === 'error' ? 0 : 1)
    this.listed = this.listed
      .sort((a, b) => rank(a) - rank(b) || a.at - b.at)
      .slice(0, MAX_LISTED_DIAGNOSTICS)
  }

  private countEdits(count: number): void {
    this.editCount += count
    if (this.editCount > MAX_REPAIR_EDITS || this.fixable.length > MAX_REPAIR_FIXES) {
      const [fixes, edits] = [MAX_REPAIR_FIXES, MAX_REPAIR_EDITS].map((limit) =>
        limit.toLocaleString('en'),
      )
      throw new Problem(
        'too-large',
        `The repair needs more than the limit of ${fixes} fixes or ${edits} edits.`,
      )
    }
  }
}
