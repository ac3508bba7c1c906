import { type Answer, taskSequence } from '../api'
import { byId, field, say } from '../dom'
import { createEditor, type Editor } from '../editor'
import { type FileText, hasCarriageReturnsAsData, readFileText } from './file-text'
import { formatOfFile, labelOf } from './formats'
import { SAMPLES } from './samples'

interface Listeners {
  onEdit(replacedAll: boolean): void
  /** Other data has taken the place of the input. */
  onLoad(): void
}

/** The Input section: typed text, a sample or a file. */
export class Input {
  readonly editor: Editor
  /** A file is sent as its own bytes until its text is edited. */
  private opened: (FileText & { file: File }) | undefined
  private isFormatFromName = false
  private readonly nextFile = taskSequence()

  constructor(private readonly listeners: Listeners) {
    this.editor = createEditor(byId('input'), {
      label: 'Input',
      placeholder: 'Paste JSON, CSV or TOON, or drop a file. For YAML or TOML, set Read as.',
      onEdit: ({ replacedAll }) => this.edited(replacedAll),
    })
    const [name = '', text = ''] = Object.entries(SAMPLES)[0] ?? []
    field('sample').value = name
    this.editor.reset(text)

    byId('sample').onchange = () =>
      this.load(SAMPLES[field('sample').value] ?? '', field('sample').value)
    byId('open').onclick = () => field('file').click()
    byId('file').onchange = () => this.open(field('file').files?.[0])
    byId('charset').onchange = () => this.open(this.opened?.file, field('charset').value)
    byId('undo').onclick = () => this.undo()
    byId('from').addEventListener('input', () => {
      this.isFormatFromName = false
    })
    acceptDrops(byId('drop'), (file) => this.open(file))
  }

  body = (): string | File => this.opened?.file ?? this.editor.text()

  isEmpty = (): boolean => !this.opened && this.editor.text().trim() === ''

  load(text: string, sampleName = ''): void {
    this.replaceText(text)
    field('sample').value = sampleName
    field('from').value = ''
    this.listeners.onLoad()
  }

  replaceText(text: string): void {
    this.closeFile()
    this.editor.setText(text)
    byId('line-ends').hidden = true
  }

  /** Says how the server read the input, and unlocks a file whose encoding it accepted. */
  showHowRead(answer?: Answer): void {
    const { opened } = this
    const format = answer?.headers.get('x-source-format')
    const isRefused = answer?.code === 'bad-encoding'
    if (opened && (answer?.ok || answer?.problem)) {
      this.editor.setReadOnly(isRefused || opened.limitation !== undefined)
    }
    const facts = [
      opened?.file.name,
      format && `Read as ${labelOf(format)}`,
      isRefused ? 'Choose its Encoding to read or edit it.' : opened?.encoding,
      opened?.limitation,
    ]
    say('input-note', facts.filter(Boolean).join(' · '), 'quiet')
  }

  private async open(file: File | undefined, encoding = ''): Promise<void> {
    if (!file) {
      return
    }
    const isCurrent = this.nextFile()
    const read = await readFileText(file, encoding).catch(() => undefined)
    // Otherwise choosing the same file again would not be a change.
    field('file').value = ''
    if (!isCurrent()) {
      return
    }
    if (!read) {
      say('input-note', `${file.name} could not be read. Open it again.`, 'bad')
      return
    }
    if (file !== this.opened?.file) {
      field('from').value = formatOfFile(file.name)
      this.isFormatFromName = true
    }
    this.replaceText(read.text)
    this.opened = { ...read, file }
    byId('line-ends').hidden = Boolean(read.limitation) || !hasCarriageReturnsAsData(read.text)
    this.editor.setReadOnly(read.isUncertain || read.limitation !== undefined)
    field('charset').value = encoding
    byId('charset-control').hidden = false
    this.listeners.onLoad()
  }

  private closeFile(): void {
    this.nextFile()
    this.opened = undefined
    this.editor.setReadOnly(false)
    field('sample').value = ''
    field('charset').value = ''
    byId('charset-control').hidden = true
  }

  private undo(): void {
    // A read-only editor ignores undo, but the text from before the file must stay in reach.
    this.editor.setReadOnly(false)
    this.editor.undo()
  }

  private edited(replacedAll: boolean): void {
    // A file's name says nothing of other text that takes its place.
    if (replacedAll && this.isFormatFromName) {
      field('from').value = ''
    }
    if (replacedAll) {
      byId('line-ends').hidden = true
    }
    // The editor accepts no change of its own while it is reporting one.
    queueMicrotask(() => this.closeFile())
    this.listeners.onEdit(replacedAll)
  }
}

/** Listens in the capture phase, or the editor would insert the file's text by itself. */
function acceptDrops(area: HTMLElement, open: (file: File) => void): void {
  area.ondragleave = () => area.classList.remove('dropping')
  area.ondragover = (event) => {
    event.preventDefault()
    area.classList.add('dropping')
  }
  const onDrop = (event: DragEvent): void => {
    area.classList.remove('dropping')
    const file = event.dataTransfer?.files[0]
    if (file) {
      event.preventDefault()
      event.stopPropagation()
      open(file)
    }
  }
  area.addEventListener('drop', onDrop, { capture: true })
}
