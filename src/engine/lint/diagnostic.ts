/** One fault in a document, as reports give it. */
export interface Diagnostic {
  code: string
  severity: 'error' | 'warning'
  line: number
  column: number
  message: string
  fix: 'safe' | 'assumed' | null
  /** What the fix does, or assumes. */
  remedy?: string
}
