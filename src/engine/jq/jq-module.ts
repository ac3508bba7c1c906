// As a Worker gets it. For Node, scripts/bundle.mjs replaces this module with one that compiles the
// file when it is first asked for.

import compiled from '../../../generated/jq.wasm'

/** jq, as scripts/meter-jq.mjs has prepared it. */
export function jqModule(): WebAssembly.Module {
  return compiled
}
