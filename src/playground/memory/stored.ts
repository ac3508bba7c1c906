import { type Format, findDocument, request } from './requests'

/** A revision as the editor holds it, and what it takes to write that text back unchanged. */
export interface Stored {
  revision: number
  version: string
  format: Format
  /** With "\n" between lines and no byte order mark. */
  text: string
  lineBreak: string
  hasMixedLineBreaks: boolean
  hasBom: boolean
}

const LINE_BREAKS = /\r\n?|\n/g
const BOM = '\uFEFF'

/** Undefined if the document does not exist. */
export async function loadNewest(space: string, doc: string): Promise<Stored | undefined> {
  const listed = await findDocument(space, doc)
  if (!listed) {
    return undefined
  }
  const { revision, version, format, bytes } = listed
  const { text } = await request(`${space}/docs/${doc}`, { revision: String(revision || '') })
  const lineBreaks = [...new Set(text.match(LINE_BREAKS))]
  return {
    revision,
    version,
    format,
    text: text.replace(LINE_BREAKS, '\n'),
    lineBreak: lineBreaks[0] ?? '\n',
    hasMixedLineBreaks: lineBreaks.length > 1,
    // A browser drops the mark as it decodes a response, so only the size tells of it.
    hasBom: new Blob([BOM, text]).size === bytes,
  }
}

/** The editor's text, with the line breaks and byte order mark of the revision that it replaces. */
export function textToStore(text: string, base: Stored | undefined): string {
  return (base?.hasBom ? BOM : '') + text.replaceAll('\n', base?.lineBreak ?? '\n')
}
