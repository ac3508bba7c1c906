import * as z from 'zod'
import { Problem } from '../../../engine/core/problem'
import { whole } from '../../../engine/pipeline/options'
import { leaseOf } from '../../../http/capacity'
import { pageOptions } from '../../memory/documents'
import { audit } from '../../memory/govern/audit'
import { MIN_OUTPUT_TOKENS } from '../../memory/govern/chat'
import { probeDrift } from '../../memory/govern/drift'
import { FINDING_CODES } from '../../memory/govern/findings'
import { prune, pruneArguments } from '../../memory/govern/prune'
import { NATURES } from '../../memory/natures'
import { loadReferences } from '../../memory/reference'
import { writeDocument } from '../../memory/write'
import { assertMayUse, requireKey, upstreamNamed } from '../../request/access'
import { route } from '../../request/route'
import { jsonAnswer, jsonBody } from '../content'
import { reportOptions, respondReport } from '../report'
import { MEMORY, openSpace, readArguments } from './space'

const section = z.object({
  ref: z.string(),
  nature: z.enum(NATURES),
  inferred: z.boolean(),
  tokens: z.int(),
  entries: z.int(),
  density: z
    .number()
    .describe('From 0 to 10: how much it reads as an accreting diary. A heuristic.'),
  signals: z.record(z.string(), z.number()),
})

export const auditRoute = route(
  {
    ...MEMORY,
    id: 'audit',
    method: 'get',
    path: '/v1/memory/{space}/audit',
    summary: 'Score each section, and find what has rotted',
    description: 'A page holds at most 200 documents.',
    query: { ...pageOptions, ...reportOptions },
    responses: {
      200: jsonAnswer(
        'A page.',
        z.object({
          sections: z.array(section),
          findings: z.array(
            z.object({
              code: z.enum(FINDING_CODES),
              ref: z.string(),
              message: z.string(),
              entries: z.array(z.string()).optional().describe('The first entries at fault.'),
              prune: z
                .object({ ref: z.string(), keep: z.int() })
                .optional()
                .describe('Arguments for a prune that would mend it.'),
            }),
          ),
          cursor: z.string().nullable(),
        }),
      ),
    },
  },
  async (c, options) => {
    const { space, bucket } = openSpace(c, 'read')
    return respondReport(c, await audit(bucket, space, options), options)
  },
)

export const pruneRoute = route(
  {
    ...MEMORY,
    id: 'prune',
    method: 'post',
    path: '/v1/memory/{space}/prune',
    summary: "Move a journal's older entries to its archive",
    query: reportOptions,
    body: jsonBody(pruneArguments),
    responses: {
      200: jsonAnswer(
        'What moved, or would.',
        z.object({
          ref: z.string(),
          archive: z.string(),
          applied: z.boolean(),
          moved: z.int(),
          kept: z.int(),
          tokens_saved: z.int(),
          diff: z.string(),
        }),
      ),
    },
  },
  async (c, options) => {
    const opened = openSpace(c, 'write')
    const request = await readArguments(c, pruneArguments)
    const pruned = await prune(
      {
        ...opened,
        by: requireKey(c).name,
        submit: (address, write) => writeDocument(c.env.WRITERS, address, write),
      },
      request,
    )
    return respondReport(c, pruned, options)
  },
)

const member = z.strictObject({ upstream: z.string(), model: z.string().min(1).max(200) })

const driftArguments = z.object({
  ref: z.string().describe('`doc`, `doc#path` or `doc@lens`.'),
  question: z.string().min(1).max(10_000),
  choices: z
    .array(z.string().min(1).max(500))
    .min(2, 'must have two or more')
    .max(50)
    .optional()
    .describe('Makes the question a closed one.'),
  panel: z.array(member).min(1).max(8, 'must have at most 8 models'),
  max_output_tokens: whole(`Each model's output budget. Never less than ${MIN_OUTPUT_TOKENS}.`, 1),
})

const driftReport = z.object({
  verdict: z.enum(['agreed', 'outlier', 'ambiguous', 'inconclusive']),
  agreement: z.number().describe('The share of the largest group of answers.'),
  outlier: member.nullable(),
  advice: z.string(),
  answers: z.array(member.extend({ answer: z.string(), normalised: z.string() })),
  errors: z.array(member.extend({ error: z.string() })),
})

export const driftRoute = route(
  {
    ...MEMORY,
    id: 'probeDrift',
    method: 'post',
    path: '/v1/memory/{space}/drift',
    summary: 'Ask several models about one fact, and compare their answers',
    query: reportOptions,
    body: jsonBody(driftArguments),
    responses: { 200: jsonAnswer('The verdict.', driftReport) },
  },
  async (c, options) => {
    const { space, bucket } = openSpace(c, 'read')
    const probe = await readArguments(c, driftArguments)
    const panel = probe.panel.map(({ upstream: name, model }) => {
      const upstream = upstreamNamed(c, name)
      assertMayUse(c.var.key, upstream)
      if (upstream.kind !== 'openai' || upstream.methods?.includes('POST') === false) {
        throw new Problem(
          'invalid-option',
          `The upstream "${name}" must be of the kind openai, and take POST.`,
          {
            hint: 'Most providers offer that API.',
          },
        )
      }
      return { upstream, model }
    })
    const { resolved } = await loadReferences(bucket, space, [{ ref: probe.ref }])
    const fact = resolved[0]?.value ?? null
    const report = probeDrift(c.req.raw, fact, probe, panel)
    // The models may think for minutes, and other requests should not wait for that.
    leaseOf(c.req.raw)?.release()
    return respondReport(c, await report, options)
  },
)
