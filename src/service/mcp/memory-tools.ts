import * as z from 'zod'
import { Problem } from '../../engine/core/problem'
import {
  inputOptions,
  repairOptions,
  rowOptions,
  viewOf,
  whole,
} from '../../engine/pipeline/options'
import { offersNamed } from '../../engine/pipeline/view'
import type { Change } from '../memory/change'
import { contextArguments, renderContext } from '../memory/context'
import { listDocuments, pageOptions } from '../memory/documents'
import { toonToStore } from '../memory/incoming'
import { readDocument } from '../memory/read'
import { addressOf, checkSpace } from '../memory/storage/layout'
import { renderDocument } from '../memory/view'
import { writeDocument, writeRequest } from '../memory/write'
import { assertRight } from '../request/access'
import type { ApiKey } from '../settings/settings'
import { payload, shapingOptions } from './convert-tools'
import { type Caller, reportAnswer, tool, withRemarks } from './tool'

const space = z.string().describe('The memory space.')
const doc = z.string().describe("The document's name, such as `rules` or `team/plan`.")
const conditions = {
  if_match: z
    .string()
    .optional()
    .describe(
      'The version that you last read. The write is refused if the document has changed since.',
    ),
  idempotency_key: z
    .string()
    .optional()
    .describe('Any unique text. If you must send the same write again, it then lands only once.'),
}

/** The caller's key, once it is known to have this right to the space. */
export function authorize({ key }: Caller, name: string, right: 'read' | 'write'): ApiKey {
  if (!key) {
    throw new Problem('unauthorized', 'Memory needs a key.', {
      hint: 'The MCP client must send one as Authorization: Bearer.',
    })
  }
  assertRight(key, checkSpace(name), right)
  return key
}

export const memoryList = tool({
  name: 'memory_list',
  description:
    'List the documents of a memory space, with their size in tokens and the lenses (saved slices) that each declares. Call this first to see what there is to load.',
  readOnly: true,
  input: { space, ...pageOptions },
  async run(args, caller) {
    authorize(caller, args.space, 'read')
    return reportAnswer(await listDocuments(caller.bucket, args.space, args))
  },
})

export const memoryLoad = tool({
  name: 'memory_load',
  description:
    'Load only the part of memory that this turn needs. Give either `load`, a list of references ("rules" is a whole document, "plan#focus" one section, "registry@backup" a lens), or `doc`, for one document that you filter with lens, path, where and fields. Anything left out under max_tokens is named in `_omitted`.',
  readOnly: true,
  input: {
    space,
    load: contextArguments.shape.load.optional(),
    model: contextArguments.shape.model.describe(
      'With `load`: your model. Its guardrails are then always included.',
    ),
    doc: doc.optional(),
    lens: z.string().optional().describe('With `doc`: a lens that it declares.'),
    revision: whole('With `doc`: an earlier revision.', 1),
    ...shapingOptions,
  },
  async run({ space: name, load, doc: docName, revision: wanted, ...given }, caller) {
    authorize(caller, name, 'read')
    const options = { pack: given.format ? 'off' : 'tables', ...given } as const
    const offers = [offersNamed(given.format ?? 'auto')]
    const isSliced =
      wanted !== undefined ||
      Object.keys(given).some(
        (option) => option in rowOptions || ['lens', 'outline', 'keep'].includes(option),
      )
    if (load && !docName && !isSliced) {
      // A context applies its own budget, to whole references.
      const view = viewOf({ ...options, max_tokens: undefined }, offers)
      return withRemarks(await renderContext(caller.bucket, name, { load, ...given }, view))
    }
    if (load || !docName) {
      throw new Problem(
        'invalid-option',
        'Give either "load", or "doc" with the options that slice it.',
        {
          hint: 'For example {"space":"team","load":["rules"]}.',
        },
      )
    }
    const address = addressOf(name, docName)
    const { content, version } = await readDocument(caller.bucket, address, wanted)
    // With format="toon" and no other option, this is the stored text with its comments.
    const rendered = renderDocument(content, given.format ? given : options, offers)
    return withRemarks(rendered, `version ${version}`)
  },
})

export const memoryWrite = tool({
  name: 'memory_write',
  description:
    'Make a document, or replace all of one. To add or change a part, use memory_patch instead: it cannot lose what other agents wrote. To rewrite a document, load it with format="toon" first, which keeps its comments. Invalid TOON is refused with its cause, and nothing is written.',
  readOnly: false,
  input: {
    space,
    doc,
    data: payload('The whole document: a JSON object, or TOON text.'),
    ...inputOptions,
    ...repairOptions,
    ...conditions,
  },
  run(args, caller) {
    const key = authorize(caller, args.space, 'write')
    const { text, fixes, notes } = toonToStore(String(args.data), args.from, args)
    // An answer that was packed or cut for reading would be stored in place of the data.
    if (/^(_packed: "?v\d|_omitted\[)/m.test(text)) {
      throw new Problem(
        'invalid-document',
        'This is a packed or shortened answer, not a whole document.',
        {
          hint: 'Use memory_patch, or load it again with format="toon" and no max_tokens.',
        },
      )
    }
    return write(caller, key, args, { kind: 'put', text }, [
      ...notes,
      ...fixes.map(({ line, remedy }) => `line ${line}: ${remedy}`),
    ])
  },
})

export const memoryPatch = tool({
  name: 'memory_patch',
  description:
    'Edit a document in place with a JSON Patch, all or nothing. Paths are those of the plain data, never of a `_packed` answer. Append a row: {"op":"add","path":"/entries/-","value":{…}}. Change a cell, picking its row by id: {"op":"replace","path":"/services/id=restic/host","value":"db2"}.',
  readOnly: false,
  input: {
    space,
    doc,
    patch: z
      .union([z.array(z.looseObject({ op: z.string(), path: z.string() })), z.string()])
      .describe('RFC 6902 operations: add, remove, replace, move, copy, test.'),
    ...conditions,
  },
  run: (args, caller) =>
    write(
      caller,
      authorize(caller, args.space, 'write'),
      args,
      { kind: 'patch', json: String(args.patch) },
      [],
    ),
})

async function write(
  caller: Caller,
  key: ApiKey,
  args: { space: string; doc: string; if_match?: string; idempotency_key?: string },
  change: Change,
  notes: string[],
): Promise<string[]> {
  const request = writeRequest(key, change, {
    ifMatch: args.if_match,
    idempotencyKey: args.idempotency_key,
  })
  const {
    revision,
    version = null,
    tokens,
    diagnostics,
  } = await writeDocument(caller.writers, addressOf(args.space, args.doc), request)
  const remarks = [...notes, ...diagnostics.map(({ line, message }) => `line ${line}: ${message}`)]
  return reportAnswer({
    name: args.doc,
    revision,
    version,
    tokens,
    ...(remarks.length > 0 && { notes: remarks }),
  })
}
