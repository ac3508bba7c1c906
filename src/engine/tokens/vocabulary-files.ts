// As a Worker gets them. For Node, scripts/bundle.mjs replaces this module with one that reads a
// file when it is asked for.

import cl100k from '../../../generated/cl100k_base.bin'
import o200k from '../../../generated/o200k_base.bin'
import type { TokenizerName } from './tokenizer'

/** The packed tables of a vocabulary. */
export function readVocabularyFile(name: TokenizerName): ArrayBuffer {
  return { o200k_base: o200k, cl100k_base: cl100k }[name]
}
