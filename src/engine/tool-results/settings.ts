import * as z from 'zod'
import { shapingRule } from '../pipeline/shaping-rule'

/** How tool results are rewritten: members of an upstream, and of the setting COMPRESS. */
export const shrinkSettings = {
  // The default stays 1 for good, so that no upgrade changes a running conversation.
  transform: z.literal(1, 'this release has only transform 1').default(1),
  rules: z.array(shapingRule).default([]),
  /** Whether a rewritten result begins with a line that explains its notation. */
  hint: z.boolean().default(false),
  /** `shrink` treats a result whose tool is unknown as data, even if it could be a file. */
  unnamed: z.enum(['careful', 'shrink']).default('careful'),
}

export type ShrinkSettings = z.output<z.ZodObject<typeof shrinkSettings>>
