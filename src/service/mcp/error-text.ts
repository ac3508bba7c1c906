import type { Problem, ProblemCode } from '../../engine/core/problem'
import type { Diagnostic } from '../../engine/lint/lint'
import type { Caller, Tool } from './tool'

const MAX_FAULTS_SHOWN = 20

/** A problem as a model reads it: the cause, any further faults, and what to try. */
export function errorText(problem: Problem, tool: Tool, caller: Caller): string {
  const { line, column, hint, diagnostics = [] } = problem.facts
  const place = line ? ` (line ${line}, column ${column})` : ''
  // The message already gives the first fault.
  const furtherFaults = (diagnostics as Diagnostic[]).slice(1, MAX_FAULTS_SHOWN)
  return [
    `${problem.code}: ${problem.message}${place}`,
    ...furtherFaults.map((fault) =>
      fault.line ? `Line ${fault.line}: ${fault.message}` : fault.message,
    ),
    `Hint: ${hint ?? hintFor(problem, tool, caller)}`,
  ].join('\n')
}

/** A sentence that lists the memory spaces of the caller's key. */
export function describeSpaces({ key }: Caller): string {
  const spaces = Object.entries(key?.spaces ?? {}).map(([name, right]) => `${name} (${right})`)
  return `Memory spaces that you may use, where * is a wildcard: ${spaces.join(', ') || 'none'}.`
}

/** The usual hints speak of routes and headers, which a model cannot use. */
function hintFor({ code, hint }: Problem, { name, input }: Tool, caller: Caller): string {
  const takes = `${name} takes ${Object.keys(input).join(', ')}.`
  const hints: Partial<Record<ProblemCode, string>> = {
    'invalid-option': 'space' in input ? `${takes} ${describeSpaces(caller)}` : takes,
    forbidden: describeSpaces(caller),
    'no-such-document': 'Call memory_list to see the documents.',
    'no-such-revision': 'Call memory_history to see the revisions.',
    'invalid-document':
      name === 'memory_write'
        ? 'Mend these faults, or add repair="safe". To store Markdown, add from="text".'
        : 'Mend these faults, or add repair="safe".',
    'invalid-toon': 'Mend these faults, or add repair="safe".',
    'stale-write': 'Call memory_load with `doc`, and send the version that it gives.',
  }
  return hints[code] ?? hint
}
