import * as convert from '../engine/operations/convert'
import { checkOptions, type ViewOptions, viewOf } from '../engine/pipeline/options'
import { readSource } from '../engine/pipeline/source'
import { offersNamed, type View } from '../engine/pipeline/view'
import { jsonOf } from './json-of'
import { nativeValue } from './native-value'
import { type NoteOptions, tellNotes } from './notes'
import { DecodeOptions, EncodeOptions } from './options'
import { schemaOf } from './schema'
import type { SchemaOptions } from './schema-options'
import { inProgramWords, textOf } from './wording'

/**
 * Writes a value as TOON, or in another `format`. A BigInt is written as a number.
 * With `from`, the value is text in that format.
 *
 * @throws {Problem} For a mistaken option, or data that the format cannot hold.
 * @throws {TypeError} For a value that JSON would lose, such as NaN or a Map.
 * @example
 * encode({ users: [{ id: 1, name: 'Ada' }] }) // 'users[1]{id,name}:\n  1,Ada'
 */
export function encode(value: unknown, options: EncodeOptions & NoteOptions = {}): string {
  const { onNote, ...given } = options
  return inProgramWords(() => {
    const checked = checkOptions(EncodeOptions, given)
    const text = checked.from ? textOf(value) : jsonOf(value)
    const view = viewAs(checked.format ?? 'toon', checked)
    const encoded = convert.encode({ text, label: 'json' }, checked, view)
    tellNotes(encoded, onNote)
    return encoded.text
  })
}

/**
 * Reads TOON, or the format that `from` names. An integer past `Number.MAX_SAFE_INTEGER` becomes a
 * BigInt. A decimal that a number cannot hold is refused, unless `inexact` says what to do.
 *
 * @throws {Problem} For a mistaken option or invalid text, with the line and column in `facts`.
 * @example
 * decode('id: 9007199254740993') // { id: 9007199254740993n }
 * decode(answer, { repair: 'safe', unpack: true, onNote: console.log })
 */
export function decode(
  text: string,
  options: DecodeOptions & SchemaOptions & NoteOptions = {},
): unknown {
  const { onNote, schema, ...given } = options
  return inProgramWords(() => {
    const checked = checkOptions(DecodeOptions, given)
    // No text is what `encode` makes of an empty object.
    const label = textOf(text) === '' ? 'toon' : undefined
    const source = convert.readDecodeInput({ text, label, schema: schemaOf(schema) }, checked)
    // Going through JSON gives every option, a budget included, the meaning it has in a route.
    const decoded = convert.decode(source, checked, viewAs('json', checked))
    const exact = readSource(decoded.text, 'json').value
    const value = nativeValue(exact, checked.inexact, decoded.notes)
    tellNotes(decoded, onNote)
    return value
  })
}

function viewAs(format: NonNullable<ViewOptions['format']>, options: ViewOptions): View {
  return viewOf({ ...options, tokens: false }, [offersNamed(format)])
}
