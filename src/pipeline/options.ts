import { z } from 'zod'
import { didYouMean } from '../core/nearest'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { FORMAT_NAMES, INPUT_FORMAT_NAMES } from '../formats/formats'
import { chooseTokenizer, TOKENIZER_NAMES } from '../tokens/tokenizer'
import type { Offer, View } from './view'

// Options come as text from a query string and typed from JSON, so each schema takes both.

export const flag = (description: string) =>
  z
    .preprocess(
      (given) => (given === 'true' ? true : given === 'false' ? false : given),
      z.boolean('must be true or false'),
    )
    .optional()
    .describe(description)

export const whole = (description: string, min: number, max = Number.MAX_SAFE_INTEGER) => {
  const error = `must be a whole number ${max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`}`
  const parse = (given: unknown): unknown => (typeof given === 'string' && /^\d+$/.test(given) ? Number(given) : given)
  return z.preprocess(parse, z.int(error).min(min, error).max(max, error)).optional().describe(description)
}

export const choice = <const Name extends string>(description: string, names: readonly Name[]) =>
  z
    .enum(names, `must be one of ${names.join(', ')}`)
    .optional()
    .describe(description)

export const inputOptions = {
  from: choice('The format of the body. It wins over Content-Type.', INPUT_FORMAT_NAMES),
}

export const repairOptions = {
  repair: choice('Repair TOON input first, at this level.', ['safe', 'assumed']),
  recount: flag('Accept fewer rows than declared, although the text may have been cut.'),
}

export const tokenizerOptions = {
  tokenizer: choice('The vocabulary to count with. Default o200k_base.', TOKENIZER_NAMES),
  model: z
    .string()
    .max(200)
    .optional()
    .describe("Count with this model's vocabulary, or approximately if it has another."),
}

export const outputOptions = {
  format: choice('The format of the answer. It wins over Accept. `auto` is the cheaper of TOON and minified JSON.', [
    ...FORMAT_NAMES,
    'auto',
  ]),
  delimiter: choice('The delimiter in TOON output. Default comma.', ['comma', 'tab', 'pipe']),
  indent: whole('Spaces per level of TOON. Default 2.', 1, 8),
  ...tokenizerOptions,
  tokens: flag('`false` leaves out the savings headers.'),
}

export type Options<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>
export type ViewOptions = Options<typeof outputOptions>

export function viewOf(options: ViewOptions, offers: Offer[][]): View {
  const { delimiter, indent } = options
  return { offers, style: { delimiter, indent }, tokenizer: chooseTokenizer(options), counts: options.tokens !== false }
}

/** Checks named options against a schema, refusing a mistaken one with the nearest right name. */
export function checkOptions<Schema extends z.ZodObject>(schema: Schema, given: object): z.output<Schema> {
  const known = Object.keys(schema.shape)
  const unknown = Object.keys(given).find((name) => !known.includes(name))
  if (unknown !== undefined) {
    const hint = known.length > 0 ? didYouMean(unknown, known) : 'This route takes no options.'
    throw new Problem('unknown-option', `There is no option ${quoted(unknown)} here.`, { hint })
  }
  const { data, error } = schema.safeParse(given, { reportInput: true })
  if (!error) return data
  const issue = error.issues[0]!
  const name = issue.path.join('.')
  const fault = issue.message.startsWith('must') ? issue.message : `is not valid (${issue.message})`
  const not = typeof issue.input === 'string' ? `, not ${quoted(issue.input)}` : ''
  const hint = issue.code === 'invalid_value' ? didYouMean(String(issue.input), issue.values.map(String)) : undefined
  throw new Problem('invalid-option', `The option "${name}" ${fault}${not}.`, { hint })
}
