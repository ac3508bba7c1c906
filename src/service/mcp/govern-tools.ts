import { pageOptions } from '../memory/documents'
import { audit } from '../memory/govern/audit'
import { prune, pruneArguments } from '../memory/govern/prune'
import { diffRevisions, historyOptions, listRevisions } from '../memory/history'
import { addressOf } from '../memory/storage/layout'
import { writeDocument } from '../memory/write'
import { authorize, doc, space } from './memory-tools'
import { reportAnswer, tool } from './tool'

export const memoryHistory = tool({
  name: 'memory_history',
  description: "List a document's revisions, newest first, or compare two.",
  readOnly: true,
  input: { space, doc, ...historyOptions },
  argumentHelp: { diff: 'Two revisions, such as 3..5' },
  async run(args, caller) {
    authorize(caller, args.space, 'read')
    const address = addressOf(args.space, args.doc)
    if (!args.diff) {
      return reportAnswer(await listRevisions(caller.bucket, address, args))
    }
    const { diff } = await diffRevisions(caller.bucket, address, args.diff)
    return [diff || 'They are the same.']
  },
})

export const memoryAudit = tool({
  name: 'memory_audit',
  description:
    'Find what has rotted in a space, such as diary entries among rules and overgrown journals, and how to mend it.',
  readOnly: true,
  input: { space, ...pageOptions },
  async run(args, caller) {
    authorize(caller, args.space, 'read')
    // The scores of healthy sections would cost an agent many tokens, and tell it nothing to do.
    const { sections, findings, cursor } = await audit(caller.bucket, args.space, args)
    return reportAnswer({ sections_audited: sections.length, findings, cursor })
  },
})

export const memoryPrune = tool({
  name: 'memory_prune',
  description:
    "Move a journal's older entries to archive/{doc}. Without apply=true it only reports.",
  readOnly: false,
  input: { space, ...pruneArguments.shape },
  argumentHelp: { ref: 'Such as journal#entries', keep: 'Entries that stay; default 20' },
  async run({ space: name, ...request }, caller) {
    const { bucket, writers } = caller
    const by = authorize(caller, name, 'write').name
    // The diff holds every entry that moves, which is what the agent wants out of its context.
    const { diff: _diff, ...report } = await prune(
      {
        bucket,
        space: name,
        by,
        submit: (address, write) => writeDocument(writers, address, write),
      },
      request,
    )
    return reportAnswer(report)
  },
})
