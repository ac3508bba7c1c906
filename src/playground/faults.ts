import { call } from './api'
import { button, byId, diffLines, element, field } from './dom'

interface Diagnostic {
  code: string
  severity: string
  line: number
  message: string
  remedy?: string
}

/** Shows what is wrong with TOON by line, and its repair as a diff. */
export async function showFaults(
  body: string | Blob,
  isCurrent: () => boolean,
  use: (text: string) => void,
): Promise<void> {
  const [checked, repaired] = await Promise.all([
    call('/v1/validate', {}, body),
    call('/v1/repair', { level: field('level').value }, body),
  ])
  if (!isCurrent()) {
    return
  }
  const diagnostics: Diagnostic[] = checked.isJson
    ? (JSON.parse(checked.text).diagnostics ?? [])
    : []
  byId('faults').hidden = diagnostics.length === 0
  byId('diagnostics').replaceChildren(...diagnostics.map(entryFor))

  const { diff = '', text = '' } = repaired.isJson ? JSON.parse(repaired.text) : {}
  byId('repair').hidden = checked.ok
  byId('diff').replaceChildren(
    ...(diff ? diffLines(diff) : ['Nothing can be mended at this level.']),
  )
  Object.assign(byId('use-repair'), { disabled: !diff, onclick: () => use(text) })
}

function entryFor({ code, severity, line, message, remedy }: Diagnostic): HTMLElement {
  const label = element(
    'strong',
    { className: severity === 'error' ? 'bad' : '' },
    ` ${severity} (${code}) `,
  )
  return element(
    'li',
    {},
    button(`Line ${line}`, () => selectLine(line)),
    label,
    message,
    element('span', { className: 'quiet' }, remedy ? ` Fix: ${remedy}` : ''),
  )
}

function selectLine(line: number): void {
  const input = field('input')
  const lines = input.value.split('\n', line)
  const end = lines.join('\n').length
  input.focus()
  input.setSelectionRange(end - (lines.at(-1)?.length ?? 0), end)
}
