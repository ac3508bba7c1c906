export { Problem, type ProblemCode } from './engine/core/problem'
export type { Diagnostic } from './engine/lint/diagnostic'
export type { RepairReport, ValidationReport } from './engine/operations/reports'
export { type Compressed, compress, type FormatName } from './library/compress'
export { decode, encode } from './library/convert'
export { toon } from './library/middleware'
export type { NoteOptions } from './library/notes'
export type {
  DecodeOptions,
  EncodeOptions,
  MiddlewareOptions,
  Options,
  RepairOptions,
  ValidateOptions,
} from './library/options'
export type { SchemaOptions } from './library/schema-options'
export { countTokens, type TokenizerName } from './library/tokens'
export { repair, validate } from './library/validate'
