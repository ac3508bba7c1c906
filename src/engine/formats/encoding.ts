import { Problem } from '../core/problem'
import { placeOf, quoted } from '../core/text'

const BYTE_ORDER_MARKS: [number[], string][] = [
  [[0xef, 0xbb, 0xbf], 'utf-8'],
  [[0xff, 0xfe, 0, 0], 'utf-32le'],
  [[0, 0, 0xfe, 0xff], 'utf-32be'],
  [[0xff, 0xfe], 'utf-16le'],
  [[0xfe, 0xff], 'utf-16be'],
]

/** Decodes by the BOM, else the charset, else as UTF-8, replacing nothing. A BOM stays in the text. */
export function decodeText(bytes: Uint8Array, charset?: string): string {
  const marked = BYTE_ORDER_MARKS.find(([mark]) =>
    mark.every((byte, index) => bytes[index] === byte),
  )
  const label = marked?.[1] ?? charset ?? 'utf-8'
  const decoder = decoderFor(label)
  if (decoder.encoding === 'utf-8' && looksLikeUtf16(bytes)) {
    throw new Problem('bad-encoding', 'The body looks like UTF-16 without a byte order mark.', {
      hint: 'Save it as UTF-8, or add charset=utf-16le or charset=utf-16be to its Content-Type.',
    })
  }
  try {
    return decoder.decode(bytes)
  } catch {
    throw undecodable(bytes, decoder.encoding)
  }
}

function decoderFor(label: string): TextDecoder {
  try {
    return new TextDecoder(label, { fatal: true, ignoreBOM: true })
  } catch {
    throw new Problem('bad-encoding', `The encoding ${quoted(label)} is not supported.`, {
      hint: 'Save the file as UTF-8.',
    })
  }
}

function looksLikeUtf16([a, b, c, d]: Uint8Array): boolean {
  return Boolean((a && c && b === 0 && d === 0) || (b && d && a === 0 && c === 0))
}

/** A decoder does not say where it failed, so search for the longest start of the bytes that it takes. */
function undecodable(bytes: Uint8Array, encoding: string): Problem {
  let good = 0
  let bad = bytes.length + 1
  let text = ''
  while (bad - good > 1) {
    const middle = (good + bad) >> 1
    try {
      text = decoderFor(encoding).decode(bytes.subarray(0, middle), { stream: true })
      good = middle
    } catch {
      bad = middle
    }
  }
  const offset =
    encoding === 'utf-8'
      ? Buffer.byteLength(text)
      : encoding.startsWith('utf-16')
        ? text.length * 2
        : good
  const detail = `The body is not valid ${encoding.toUpperCase()}: the bytes at offset ${offset} do not decode.`
  return new Problem('bad-encoding', detail, { offset, ...placeOf(text, text.length) })
}
