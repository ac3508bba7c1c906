/** One fault in a document, as reports give it. */
export interface Diagnostic {
  code: string
  severity: 'error' | 'warning'
  line: number
  column: number
  /** For the code `schema`: the value's dotted path, which is empty for the root. */
  path?: string
  message: string
  fix: 'safe' | 'assumed' | null
  /** What the fix does, or assumes. */
  remedy?: string
}
