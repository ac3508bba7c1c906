// Miniflare with a real limit on the heap, past which workerd dies. Local workerd enforces none,
// and Miniflare has no option for V8's flags, so they are written into its source as it loads.
import { readFileSync } from 'node:fs'
import Module, { createRequire } from 'node:module'

/** With its buffers and the vocabularies, a heap of this size stays within a Worker's 128 MB. */
export const HEAP_CAP_MB = 95
const SEMI_SPACE_MB = 2
/** V8's young generation is three semi-spaces. */
const YOUNG_GENERATION_MB = 3 * SEMI_SPACE_MB

export function cappedMiniflare(heapMb = HEAP_CAP_MB) {
  const file = createRequire(import.meta.url).resolve('miniflare')
  const source = readFileSync(file, 'utf8')
  const call = 'const configBuffer = serializeConfig(config)'
  if (!source.includes(call)) {
    throw new Error('This version of Miniflare cannot be given V8 flags in this way.')
  }
  const oldSpaceMb = heapMb - YOUNG_GENERATION_MB
  const v8Flags = JSON.stringify([
    `--max-old-space-size=${oldSpaceMb}`,
    `--max-semi-space-size=${SEMI_SPACE_MB}`,
  ])
  const module = Object.assign(new Module(file), {
    filename: file,
    paths: Module._nodeModulePaths(file),
  })
  module._compile(
    source.replace(
      call,
      `const configBuffer = serializeConfig({ ...config, v8Flags: ${v8Flags} })`,
    ),
    file,
  )
  return module.exports.Miniflare
}
