// Imports point down: a module may import only from its own folder and from those listed after it.
import { readFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { filesIn, root } from './project.mjs'

const LAYERS =
  `worker app index cli library routes mcp govern proxy memory gateway transcode http settings compare pipeline
  edit pack slice formats lint toon tokens core`.split(/\s+/)

const source = join(root, 'src')
const layerOf = (file) => relative(source, file).split(sep)[0].replace(/\.ts$/, '')

const faults = filesIn(source)
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) =>
    Array.from(readFileSync(file, 'utf8').matchAll(/(?:from |import ?\(?)'(\.[^']*)'/g), ([, path]) =>
      layerOf(join(dirname(file), path)),
    )
      .filter((imported) => imported !== '..' && imported !== layerOf(file))
      // The playground is in no layer: it imports nothing of ours, and calls only the public API.
      .filter((imported) => !LAYERS.includes(layerOf(file)) || LAYERS.indexOf(imported) < LAYERS.indexOf(layerOf(file)))
      .map((imported) => `${relative(root, file)} imports from ${imported}, which is not below it.`),
  )

console.log(faults.join('\n') || 'Imports point down.')
process.exitCode = faults.length > 0 ? 1 : 0
