export const TOKENIZER_NAMES = ['o200k_base', 'cl100k_base'] as const
export type TokenizerName = (typeof TOKENIZER_NAMES)[number]

export interface Tokenizer {
  name: TokenizerName
  /** The model counts with another vocabulary, so our figures are only a guide for it. */
  approximate: boolean
}

/** From tiktoken's own table of models. The first match wins. */
const MODELS: { pattern: RegExp; name: TokenizerName }[] = [
  { pattern: /^(gpt-5|gpt-4o|gpt-4\.[15]|chatgpt-4o|gpt-oss|o[134](-|$))/, name: 'o200k_base' },
  {
    pattern: /^(gpt-4(-|$)|gpt-3\.?5|text-embedding-(ada-002|3)|davinci-002|babbage-002)/,
    name: 'cl100k_base',
  },
]

/** The tokenizer that was asked for, else the model's own, else o200k_base. */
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
  const modelName = model.toLowerCase().replace(/^(.*\/)?(ft:)?/, '')
  const modelTokenizer = MODELS.find(({ pattern }) => pattern.test(modelName))?.name
  const name = tokenizer ?? modelTokenizer ?? 'o200k_base'
  return { name, approximate: name !== modelTokenizer }
}

/** The tokenizer as reports name it, such as `o200k_base; approximate`. */
export function describeTokenizer({ name, approximate }: Tokenizer): string {
  return approximate ? `${name}; approximate` : name
}
