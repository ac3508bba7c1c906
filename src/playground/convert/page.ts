import { type Answer, taskSequence } from '../api'
import { byId, element, field, say } from '../dom'
import { createEditor, type Editor } from '../editor'
import { type Choice, hideChart, showChart } from './chart'
import { showCommands } from './commands'
import { clearFaults, showFaults } from './faults'
import { forgetTicks, hideFields, showFields, startFields, tickedFields } from './fields'
import { FORMATS } from './formats'
import { Input } from './input'
import { clearOutput, showError, showOutput } from './output'
import { type ApiRequest, chosen, readingRequest, send, withOptions } from './request'
import { SAMPLES } from './samples'

const DEBOUNCE_MS = 250

const nextConversion = taskSequence()
let input: Input
let schema: Editor
let timer = 0
/** How the current input is read. It is worked out again after each change to the input. */
let reading: ApiRequest | undefined

export function startConverting(): void {
  for (const [name, { label, isReadable }] of Object.entries(FORMATS)) {
    byId('format').append(element('option', { value: name }, label))
    if (isReadable) {
      byId('from').append(element('option', { value: name }, label))
    }
  }
  byId('sample').append(...Object.keys(SAMPLES).map((name) => element('option', {}, name)))

  input = new Input({ onEdit: inputEdited, onLoad: startAfresh })
  schema = createEditor(byId('schema'), {
    label: 'JSON Schema',
    placeholder: '{"type": "object", "required": ["id"]}',
    onEdit: rereadSoon,
  })
  startFields(convert)
  for (const id of ['from', 'path', 'jq', 'key']) {
    byId(id).addEventListener('input', rereadSoon)
  }
  for (const id of ['format', 'pack', 'max_tokens', 'level', 'recount']) {
    byId(id).addEventListener('input', convert)
  }
  byId('retry').onclick = reread
  byId('clear').onclick = clear
  addEventListener('hashchange', reread)
  startAfresh()
}

/** Choices that were made for other data do not carry over, least of all a risky repair. */
function startAfresh(): void {
  field('path').value = ''
  field('level').value = 'safe'
  field('recount').checked = false
  forgetTicks()
  reread()
}

function inputEdited(replacedAll: boolean): void {
  if (replacedAll) {
    field('recount').checked = false
    hideFields()
  }
  rereadSoon()
}

function clear(): void {
  field('jq').value = ''
  field('max_tokens').value = ''
  schema.setText('')
  input.load('')
  input.editor.focus()
}

function rereadSoon(): void {
  // Whatever is in flight, or on offer as a repair, is about text that has since changed.
  nextConversion()
  reading = undefined
  field('use-repair').disabled = true
  say('schema-status', '')
  clearTimeout(timer)
  timer = setTimeout(reread, DEBOUNCE_MS)
}

function reread(): void {
  clearTimeout(timer)
  reading = undefined
  void convert()
}

async function convert(): Promise<void> {
  const isCurrent = nextConversion()
  say('schema-status', '')
  if (byId('convert-page').hidden) {
    return
  }
  if (input.isEmpty()) {
    showEmptyPage()
    return
  }
  const read = reading ?? (await readingRequest(input, schema.text()))
  if ('status' in read) {
    if (isCurrent()) {
      showFailure(read)
      clearFaults(input.editor)
    }
    return
  }
  if (!reading) {
    await showFields(withOptions(read, chosen('jq', 'path')), isCurrent)
  }
  if (!isCurrent()) {
    return
  }

  const slice = { ...chosen('jq', 'path'), fields: tickedFields().join(',') }
  const request = withOptions(read, { ...slice, ...outputChoice(), ...chosen('max_tokens') })
  const answer = await send(request)
  if (!isCurrent()) {
    return
  }
  const faults = { request, answer, editor: input.editor, isCurrent, convert, useRepair }
  if (!answer.ok) {
    showFailure(answer)
    await showFaults(faults)
    return
  }
  reading = read
  input.showHowRead(answer)
  if (request.schema) {
    say('schema-status', 'The input matches the schema.', 'good')
  }
  showCommands(request)
  await Promise.all([
    showOutput(request, answer, isCurrent),
    showFaults(faults),
    showChart(withOptions(read, slice), outputChoice(), applyChoice, isCurrent),
  ])
}

function showFailure(answer: Answer): void {
  reading = undefined
  input.showHowRead(answer)
  showError(answer)
  hideChart()
}

function showEmptyPage(): void {
  input.showHowRead()
  forgetTicks()
  clearOutput()
  clearFaults(input.editor)
  hideChart()
}

/** Unless packing is asked for, a format that other programs read is left plain. */
function outputChoice(): Choice {
  const format = field('format').value
  const isForModel = format === 'toon' || format === 'auto'
  return { format, pack: field('pack').value || (isForModel ? 'tables' : 'off') }
}

function applyChoice({ format, pack }: Choice): void {
  field('format').value = format
  field('pack').value = ''
  if (outputChoice().pack !== pack) {
    field('pack').value = pack
  }
  void convert()
}

function useRepair(text: string): void {
  input.replaceText(text)
  field('recount').checked = false
  input.editor.focus()
  reread()
}
