// The library's public types. They import nothing, so that they hold whatever versions the user has
// installed.

export type TokenizerName = 'o200k_base' | 'cl100k_base'

export type FormatName =
  | 'toon'
  | 'json'
  | 'json-pretty'
  | 'jsonl'
  | 'yaml'
  | 'toml'
  | 'csv'
  | 'tsv'
  | 'markdown'
  | 'blocks'

type Operand = string | number | boolean | null

/** Named as the HTTP options are. */
export interface Options {
  path?: string
  /** For example `{ plan: 'Pro', age: 'gte.30' }`. */
  where?: Record<string, Operand | Operand[]>
  sort?: string[]
  offset?: number
  limit?: number
  fields?: string[]
  outline?: boolean
  pack?: 'off' | 'tables' | 'max'
  max_tokens?: number
  format?: FormatName | 'auto'
  delimiter?: 'comma' | 'tab' | 'pipe'
  indent?: number
  formulas?: 'neutralise' | 'keep'
  tokenizer?: TokenizerName
  model?: string
}

export interface MiddlewareOptions extends Options {
  /** `false` leaves out the savings headers. */
  tokens?: boolean
  /**
   * The first whose `match` (a path, with `*` as wildcard) fits has the answer transcoded, asked
   * for or not.
   */
  rules?: (Options & { match: string; skip?: boolean })[]
}

export interface Compressed {
  text: string
  format: FormatName
  /** Whether the text has the root key `_packed`. */
  packed: boolean
  tokens: number
  /** Tokens in the value as minified JSON, and never more than in the text that was given. */
  baseline: number
  saved: number
}
