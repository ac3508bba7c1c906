import { z } from 'zod'
import { didYouMean } from '../core/nearest'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { FORMAT_NAMES, INPUT_FORMAT_NAMES } from '../formats/formats'
import type { Slice } from '../slice/slice'
import { type Condition, parseCondition } from '../slice/where'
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
  const parse = (given: unknown): unknown =>
    typeof given === 'string' && /^\d+$/.test(given) ? Number(given) : given
  return z
    .preprocess(parse, z.int(error).min(min, error).max(max, error))
    .optional()
    .describe(description)
}

export const choice = <const Name extends string>(description: string, names: readonly Name[]) =>
  z
    .enum(names, `must be one of ${names.join(', ')}`)
    .optional()
    .describe(description)

export const inputOptions = {
  from: choice(
    'The format of the input. Without it, that is taken from its label or detected.',
    INPUT_FORMAT_NAMES,
  ),
  types: choice('`text` leaves every cell of CSV and TSV input a string.', ['auto', 'text']),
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

const names = (description: string, most: number) => {
  const split = (given: unknown): unknown =>
    typeof given === 'string' ? given.split(',').map((name) => name.trim()) : given
  const list = z
    .array(z.string().min(1, 'must not have an empty name'))
    .min(1)
    .max(most, `must have at most ${most} names`)
  return z.preprocess(split, list).optional().describe(description)
}

const operand = z.union([z.string(), z.number(), z.boolean(), z.null()])
const MAX_CONDITIONS = 20

export const FILTERS_HELP =
  'Row filters by field, all of which must hold. A bare value means equal. Operators: eq. neq. gt. gte. lt. lte. in.(a,b) like.*text* has.x is.null; not. negates one.'

export const rowOptions = {
  path: z
    .string()
    .optional()
    .describe(
      'The value to take: `a.b.0`, or a JSON Pointer. A segment `id=restic` picks the row with that value.',
    ),
  where: z
    .record(
      z.string(),
      z.union([operand, z.array(operand)], 'must be a value or a condition such as "gte.30"'),
      'must name its field, as in where.plan=Pro',
    )
    .refine(
      (where) => Object.values(where).flat().length <= MAX_CONDITIONS,
      `must have at most ${MAX_CONDITIONS} conditions`,
    )
    .optional()
    .describe(`${FILTERS_HELP} For example: \`{"plan":"Pro","age":"gte.30"}\`.`),
  sort: names('Fields to sort the rows by; `-stars` sorts downwards.', 10),
  offset: whole('Rows to skip.', 0),
  limit: whole('The most rows to give.', 0),
  fields: names(
    'The fields to keep, in this order. Dotted names reach through objects and arrays.',
    200,
  ),
}

export const sliceOptions = {
  ...rowOptions,
  outline: flag(
    'In place of the data, a table of its paths with type, rows, field names and tokens.',
  ),
  pack: choice('Reversible reshaping that saves tokens. Default off.', ['off', 'tables', 'max']),
  max_tokens: whole(
    'The answer never exceeds this. Rows that were left out are named under `_omitted`.',
    1,
  ),
}

export const outputOptions = {
  format: choice(
    'The format of the answer. It wins over Accept. `auto` is the cheaper of TOON and minified JSON.',
    [...FORMAT_NAMES, 'auto'],
  ),
  delimiter: choice('The delimiter in TOON output. Default comma.', ['comma', 'tab', 'pipe']),
  indent: whole('Spaces per level of TOON. Default 2.', 1, 8),
  formulas: choice(
    "`keep` leaves out the ' put before a CSV or TSV cell that a spreadsheet would run.",
    ['neutralise', 'keep'],
  ),
  ...tokenizerOptions,
  tokens: flag('`false` leaves out the savings headers.'),
}

export type Options<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>
export const viewOptions = { ...sliceOptions, ...outputOptions }
export type ViewOptions = Options<typeof viewOptions>

export function sliceOf({
  path,
  where = {},
  sort,
  offset,
  limit,
  fields,
}: Options<typeof rowOptions>): Slice {
  const conditions = Object.entries(where).flatMap(([field, given]) =>
    [given]
      .flat()
      .map((text): [string, Condition] => [
        field,
        parseCondition(text === null ? 'is.null' : String(text)),
      ]),
  )
  return { path, where: conditions, sort, offset, limit, fields }
}

export function viewOf(options: ViewOptions, offers: Offer[][]): View {
  const { delimiter, indent, formulas } = options
  return {
    offers,
    slice: sliceOf(options),
    outline: options.outline ?? false,
    pack: options.pack ?? 'off',
    maxTokens: options.max_tokens,
    style: { delimiter, indent, formulas },
    tokenizer: chooseTokenizer(options),
    counts: options.tokens !== false,
  }
}

/** Checks named options against a schema, refusing a mistaken one with the nearest right name. */
export function checkOptions<Schema extends z.ZodObject>(
  schema: Schema,
  given: object,
): z.output<Schema> {
  const known = Object.keys(schema.shape)
  const unknown = Object.keys(given).find((name) => !known.includes(name))
  if (unknown !== undefined) {
    const hint = known.length > 0 ? didYouMean(unknown, known) : 'This route takes no options.'
    throw new Problem('unknown-option', `There is no option ${quoted(unknown)} here.`, { hint })
  }
  const { data, error } = schema.safeParse(given, { reportInput: true })
  if (!error) {
    return data
  }
  const issue = error.issues[0]!
  const name = issue.path.join('.')
  const fault = issue.message.startsWith('must') ? issue.message : `is not valid (${issue.message})`
  const not = typeof issue.input === 'string' ? `, not ${quoted(issue.input)}` : ''
  const hint =
    issue.code === 'invalid_value'
      ? didYouMean(String(issue.input), issue.values.map(String))
      : undefined
  throw new Problem('invalid-option', `The option "${name}" ${fault}${not}.`, { hint })
}
