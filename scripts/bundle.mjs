import { createHash } from 'node:crypto'
import { join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { root } from './project.mjs'

/**
 * Bundles TypeScript for Node, where a `.bin` import becomes a read of that file in `generated/`.
 */
export function bundleForNode(entry, outfile, options = {}) {
  const tablesAsFiles = {
    name: 'tables-as-files',
    setup(bundler) {
      bundler.onLoad({ filter: /\.bin$/ }, ({ path }) => {
        const url = relative(join(root, outfile, '..'), path).replaceAll('\\', '/')
        return { contents: tableModule(`new URL(${JSON.stringify(url)}, import.meta.url)`) }
      })
    },
  }
  const common = {
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
  }
  const plugins = [...(options.plugins ?? []), tablesAsFiles]
  return build({ ...common, ...entry, outfile, ...options, plugins })
}

export const tableModule = (fileExpression) => `import { readFileSync } from 'node:fs'
const { buffer, byteOffset, length } = readFileSync(${fileExpression})
export default length === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + length)`

/** Imports source modules into a script, as one module with all their exports. */
export function importSource(...modules) {
  return importSourceFrom(root, modules)
}

/** As `importSource`, from the `src/` of any built checkout. */
export async function importSourceFrom(checkout, modules) {
  const contents = modules.map((module) => `export * from './src/${module}'`).join('\n')
  const name = createHash('sha256').update(checkout).update(contents).digest('hex')
  const outfile = `.cache/source-${name}.mjs`
  await bundleForNode({ stdin: { contents, resolveDir: checkout } }, outfile)
  return import(pathToFileURL(join(root, outfile)))
}
