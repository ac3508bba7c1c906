// Compiling the command takes longer than a small conversion, and Node 20 keeps no compiled code.
// So the build saves V8's, which serves as long as the same Node runs the command.

import { createRequire } from 'node:module'

// An `import` of node:fs would load its promises and streams too.
const require = createRequire(import.meta.url)
const { existsSync, readFileSync, writeFileSync } = require('node:fs') as typeof import('node:fs')
const { Script } = require('node:vm') as typeof import('node:vm')

/** `main.ts` and all that it imports, which the build has made into one function. */
export function bundledCommand(distUrl: URL): { run(): void; saveCompiledCode(): void } {
  const source = new URL('command.js', distUrl)
  const { version, platform, arch } = process
  const cache = new URL(`command-${version}-${platform}-${arch}.cache`, distUrl)
  const script = new Script(readFileSync(source, 'utf8'), {
    filename: source.href,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  })
  return {
    run: () => script.runInThisContext()(createRequire(source), source.href),
    saveCompiledCode: () => writeFileSync(cache, script.createCachedData()),
  }
}
