import { Problem } from '../../engine/core/problem'
import { unpack } from '../../engine/pack/unpack'
import {
  flag,
  inputOptions,
  repairOptions,
  viewOf,
  viewOptions,
} from '../../engine/pipeline/options'
import { render } from '../../engine/pipeline/render'
import { readSource } from '../../engine/pipeline/source'
import { isJsonContainer } from '../../engine/toon/lookalike'
import { readBody } from '../../http/body'
import { noticingStripped } from '../../http/lost-line-breaks'
import { negotiate } from '../../http/negotiation'
import { respond } from '../../http/respond'
import { operation } from '../request/operation'
import { dataAnswer, dataBody } from './content'

export const encode = operation(
  {
    id: 'encode',
    method: 'post',
    path: '/v1/encode',
    tag: 'Convert',
    summary: 'Convert data to TOON, or to another format',
    access: 'convert',
    query: { ...inputOptions, ...viewOptions },
    body: dataBody('Data in any format. An unlabelled body is detected.'),
    responses: { 200: dataAnswer('The data, as TOON by default.') },
  },
  async (c, options) => {
    const view = viewOf(options, negotiate(c.req.header('accept'), options.format, 'toon'))
    const body = await readBody(c.req.raw)
    const source = noticingStripped(body, () =>
      readSource(body.text, options.from ?? body.label, options),
    )
    return respond(c.req.raw, render(source, view), { 'X-Source-Format': source.format })
  },
)

export const decode = operation(
  {
    id: 'decode',
    method: 'post',
    path: '/v1/decode',
    tag: 'Convert',
    summary: 'Convert TOON to JSON, or to another format',
    description: 'Here `indent` is also the indentation of the TOON that is read.',
    access: 'convert',
    query: {
      ...inputOptions,
      strict: flag('`false` applies the recoveries of spec §14.4.'),
      ...repairOptions,
      unpack: flag('Restore packed data first. It does nothing to other data.'),
      ...viewOptions,
    },
    body: dataBody('TOON, unless labelled as another format.'),
    responses: { 200: dataAnswer('The data, as JSON by default.') },
  },
  async (c, options) => {
    const view = viewOf(options, negotiate(c.req.header('accept'), options.format, 'json'))
    const body = await readBody(c.req.raw)
    const label = options.from ?? body.label
    if (!label) {
      assertNotMistaken(body.text)
    }
    const source = noticingStripped(body, () =>
      readSource(body.text, label ?? 'toon', { ...options, indentSize: options.indent }),
    )
    if (options.unpack) {
      source.value = unpack(source.value)
    }
    return respond(c.req.raw, render(source, view), { 'X-Source-Format': source.format })
  },
)

/** The spec reads both an empty body and most JSON as TOON, but whoever sent them unlabelled meant something else. */
function assertNotMistaken(text: string): void {
  if (text.trim() === '') {
    throw new Problem('empty-body', 'The body is empty.', {
      hint: 'Send the TOON as the body. To read an empty document as {}, add from=toon.',
    })
  }
  if (isJsonContainer(text)) {
    throw new Problem('wrong-format', 'The body is JSON, and this route reads TOON.')
  }
}
