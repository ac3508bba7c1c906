export const TOKENIZER_NAMES = ['o200k_base', 'cl100k_base'] as const
export type TokenizerName = (typeof TOKENIZER_NAMES)[number]

export interface Tokenizer {
  name: TokenizerName
  /** The model counts with another vocabulary, so our figures are only a guide for it. */
  approximate: boolean
}

/** From tiktoken's own table of models. The first match wins. */
const MODELS: [RegExp, TokenizerName][] = [
  [/^(gpt-5|gpt-4o|gpt-4\.[15]|chatgpt-4o|gpt-oss|o[134](-|$))/, 'o200k_base'],
  [/^(gpt-4(-|$)|gpt-3\.?5|text-embedding-(ada-002|3)|davinci-002|babbage-002)/, 'cl100k_base'],
]

export function chooseTokenizer({
  tokenizer,
  model,
}: {
  tokenizer?: TokenizerName
  model?: string
}): Tokenizer {
  if (model === undefined) {
    return { name: tokenizer ?? 'o200k_base', approximate: false }
  }
  // Gateways put the provider first (`openai/gpt-4o`), and fine-tunes begin with `ft:`.
  const bare = model.toLowerCase().replace(/^(.*\/)?(ft:)?/, '')
  const own = MODELS.find(([pattern]) => pattern.test(bare))?.[1]
  const name = tokenizer ?? own ?? 'o200k_base'
  return { name, approximate: name !== own }
}

export function describeTokenizer({ name, approximate }: Tokenizer): string {
  return approximate ? `${name}; approximate` : name
}
