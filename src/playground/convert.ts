import { call, type Query, savingOf, taskSequence, urlOf } from './api'
import { showChart } from './chart'
import { showCommand } from './command'
import { byId, element, field, say } from './dom'
import { showFaults } from './faults'
import { forgetPicks, pickedFields, showOutline } from './outline'
import { SAMPLES } from './samples'

const CHOICES = {
  sample: Object.keys(SAMPLES),
  from: ['', 'json', 'jsonl', 'toon', 'csv', 'tsv', 'yaml', 'toml', 'blocks'],
  format: [
    'toon',
    'auto',
    'json',
    'json-pretty',
    'jsonl',
    'yaml',
    'toml',
    'csv',
    'tsv',
    'markdown',
    'blocks',
  ],
  pack: ['tables', 'max', 'off'],
  level: ['safe', 'assumed'],
}
const BY_EXTENSION: Record<string, string> = {
  yaml: 'yaml',
  yml: 'yaml',
  toml: 'toml',
  toon: 'toon',
  csv: 'csv',
  tsv: 'tsv',
}
const DEBOUNCE_MS = 250
const SHOWN_BYTES = 500_000

/** A file goes up as its own bytes, whatever its encoding, until its text is edited. */
let file: File | undefined
const nextRead = taskSequence()
const nextConversion = taskSequence()

export function startConverting(): void {
  for (const [id, names] of Object.entries(CHOICES)) {
    byId(id).append(...names.map((value) => element('option', { value }, value || 'detect')))
  }
  let timer = 0
  const debounced = (work: () => void) => (): void => {
    clearTimeout(timer)
    timer = setTimeout(work, DEBOUNCE_MS)
  }
  byId('input').addEventListener('input', () => {
    file = undefined
    field('file').value = ''
  })
  byId('input').addEventListener('beforeinput', forgetExtension)
  byId('from').addEventListener('input', () => delete byId('from').dataset.byExtension)
  for (const id of ['input', 'path', 'from', 'key']) {
    byId(id).addEventListener('input', debounced(reread))
  }
  for (const id of ['format', 'pack', 'max_tokens', 'level', 'outline']) {
    byId(id).addEventListener('input', convert)
  }
  byId('sample').onchange = () => load(SAMPLES[field('sample').value] ?? '')
  byId('file').onchange = () => open(field('file').files?.[0])

  const drop = byId('drop')
  drop.ondragleave = () => drop.classList.remove('dropping')
  drop.ondragover = (event) => {
    event.preventDefault()
    drop.classList.add('dropping')
  }
  drop.ondrop = (event) => {
    drop.classList.remove('dropping')
    if (!event.dataTransfer?.files[0]) {
      return
    }
    event.preventDefault()
    void open(event.dataTransfer.files[0])
  }
  load(SAMPLES[field('sample').value] ?? '')
}

function load(text: string, from?: File): void {
  file = from
  // Editing the start of a large file would convert that start alone.
  Object.assign(field('input'), { value: text, readOnly: (from?.size ?? 0) > SHOWN_BYTES })
  say(
    'input-note',
    field('input').readOnly ? 'Only its start is shown here. The whole file is converted.' : '',
    'quiet',
  )
  field('from').value = BY_EXTENSION[from?.name.split('.').at(-1)?.toLowerCase() ?? ''] ?? ''
  byId('from').dataset.byExtension = 'true'
  field('path').value = ''
  forgetPicks()
  void reread()
}

/** A file's extension says nothing of other text that takes its place. */
function forgetExtension(): void {
  const { selectionStart, selectionEnd, value } = field('input')
  if (byId('from').dataset.byExtension && selectionStart === 0 && selectionEnd === value.length) {
    field('from').value = ''
  }
}

function useRepaired(text: string): void {
  load(text)
  byId('input').focus()
}

async function open(chosen: File | undefined): Promise<void> {
  if (!chosen) {
    return
  }
  const bytes = new Uint8Array(await chosen.slice(0, SHOWN_BYTES).arrayBuffer())
  load(new TextDecoder(encodingOf(bytes)).decode(bytes), chosen)
}

/** The first byte of a byte order mark is enough, since neither can start UTF-8. */
function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff) {
    return 'utf-16le'
  }
  return bytes[0] === 0xfe ? 'utf-16be' : 'utf-8'
}

const body = (): string | File => file ?? field('input').value
const options = (...ids: string[]): Query =>
  Object.fromEntries(ids.map((id) => [id, field(id).value.trim()]))

async function reread(): Promise<void> {
  const isCurrent = nextRead()
  const outline = await call(
    '/v1/encode',
    { ...options('from', 'path'), outline: 'true', format: 'json' },
    body(),
  )
  if (!isCurrent()) {
    return
  }
  showOutline(outline)
  await convert()
}

async function convert(): Promise<void> {
  const isCurrent = nextConversion()
  const slice = { ...options('from', 'path'), fields: pickedFields().join(',') }
  const query = { ...slice, ...options('format', 'pack', 'max_tokens') }
  const [answer, comparison] = await Promise.all([
    call('/v1/encode', query, body()),
    call('/v1/compare', slice, body()),
  ])
  if (!isCurrent()) {
    return
  }

  const source = answer.headers.get('x-source-format')
  showCommand(urlOf('/v1/encode', query), body())
  // A wrapped row would read as two, but minified JSON is one long line.
  const wrap = answer.text.includes('\n') ? 'off' : 'soft'
  Object.assign(field('output'), { value: answer.ok ? answer.text : '', hidden: !answer.ok, wrap })
  if (answer.error) {
    say('saving', answer.error, 'bad')
  } else {
    const saving = savingOf(answer.headers, source === 'json' ? 'minified JSON' : 'the input')
    say('saving', saving.text, saving.tone)
  }
  say(
    'notes',
    answer.headers.get('x-toon-notes')?.replace(/(%[89A-F][\dA-F])+/g, decodedRun) ?? '',
    'quiet',
  )

  if (answer.ok) {
    showChart(comparison)
  } else {
    byId('comparison').hidden = true
  }
  if (source === 'toon' || answer.code === 'invalid-toon') {
    await showFaults(body(), isCurrent, useRepaired)
  } else {
    byId('faults').hidden = true
  }
}

/** A note that was cut short can end inside a character. */
function decodedRun(run: string): string {
  return new TextDecoder().decode(
    Uint8Array.from(run.slice(1).split('%'), (hex) => Number.parseInt(hex, 16)),
  )
}
