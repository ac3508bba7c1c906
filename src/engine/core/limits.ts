export const KIB = 1024
export const MIB = 1024 * KIB

export const MAX_BODY_BYTES = 4 * MIB
export const MAX_OUTPUT_BYTES = 16 * MIB
export const MAX_LLM_REQUEST_BYTES = 32 * MIB
export const MAX_YAML_BYTES = 512 * KIB
export const MAX_COMPARE_BYTES = 512 * KIB
export const MAX_VALUES = 500_000
export const MAX_DEPTH = 100
export const MAX_LISTED_DIAGNOSTICS = 100

// Input within the limits above can still be too much for a Worker's memory, unless it is also
// within these. bench/heap.mjs tries each.
export const MAX_SHAPES = 100_000
export const MAX_TOML_TABLES = 100_000
export const MAX_YAML_PIECES = 120_000
export const MAX_PATCHED_KEYS = 150_000
export const MAX_PRUNED_ENTRIES = 120_000
export const MAX_REPAIR_FIXES = 40_000
export const MAX_REPAIR_EDITS = 200_000

/** A size as a message gives it, such as `4 MiB`. */
export function describeSize(bytes: number): string {
  return bytes >= MIB ? `${bytes / MIB} MiB` : `${bytes / KIB} KiB`
}
