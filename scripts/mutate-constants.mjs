// Shows that the pins hold the tuning constants: changes one at a time while bundling, and lists
// each change that no pinned output notices. Run it after `node scripts/setup.mjs`. Arguments limit
// it to the paths below that contain one of them.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import { brokenPins, packingRows, transform2Rows, transformRows } from '../test/support/pins.js'
import { bundleForNode } from './bundle.mjs'
import { root } from './project.mjs'

/** What only transform 2 uses. */
const TUNED_FOR_TRANSFORM_2 = {
  'tool-results/transform-2': changedNumbers,
  'tool-results/transform-2/purpose.ts': changedPatterns,
  'tool-results/transform-2/shell-command.ts': changedPatterns,
  'tool-results/stash/preview.ts': changedNumbers,
  'tool-results/stash/preview-lines.ts': changedNumbers,
  'tool-results/stash/preview-value.ts': changedNumbers,
  'tool-results/stash/survey.ts': changedNumbers,
}
/** Files and folders under src/engine, and how to change the constants in each. */
const TUNED = {
  pack: changedNumbers,
  'formats/blocks.ts': changedNumbers,
  'pipeline/budget.ts': changedNumbers,
  'slice/cut.ts': changedNumbers,
  'tool-results/tool-kinds.ts': changedPatterns,
  ...TUNED_FOR_TRANSFORM_2,
}
/** These size a cache, shorten a message or guide a reader, so no output depends on them. */
const NOT_IN_OUTPUT = ['KEPT_DRAFTS', 'MAX_QUOTED_NAME_LENGTH', 'END_LOOKAHEAD']
const RELATIVE_STEP = 0.25
const ENTRY = `
  export { compress } from './src/index'
  export * from './src/engine/tool-results/llm-request'
  export * from './src/engine/tool-results/providers/anthropic'
  export * from './src/engine/tool-results/providers/gemini'
  export * from './src/engine/tool-results/providers/openai'`

let bundles = 0
const alreadyBroken = await firstBrokenPin()
if (alreadyBroken) {
  throw new Error(`The pins fail with nothing changed, at ${alreadyBroken}.`)
}
const wanted = process.argv.slice(2)
const mutants = Object.entries(TUNED)
  .filter(([path]) => wanted.length === 0 || wanted.some((part) => path.includes(part)))
  .flatMap(([path, change]) => mutantsIn(path, change))
let survivors = 0
for (const mutant of mutants) {
  const broken = await firstBrokenPin(mutant)
  const outcome = broken ? `caught by ${broken}` : 'SURVIVED'
  console.log(`${relative(root, mutant.file)}  ${mutant.label}  ${outcome}`)
  survivors += broken ? 0 : 1
}
console.log(`${mutants.length - survivors} of ${mutants.length} changes were caught.`)
process.exitCode = survivors > 0 ? 1 : 0

function mutantsIn(path, change) {
  const full = join(root, 'src/engine', path)
  const files = statSync(full).isDirectory()
    ? readdirSync(full).map((name) => join(full, name))
    : [full]
  const found = files.flatMap((file) =>
    [...change(readFileSync(file, 'utf8'))].map((mutant) => ({ path, file, ...mutant })),
  )
  if (found.length === 0) {
    throw new Error(`No constants were found in ${path}.`)
  }
  return found
}

/** Each named number, a quarter lower and a quarter higher. A whole number moves by at least 1. */
function* changedNumbers(source) {
  const constants = /^((?:export )?const ([A-Z_\d]+) = )([\d_.]+)$/gm
  for (const [line, declaration, name, digits] of source.matchAll(constants)) {
    if (NOT_IN_OUTPUT.includes(name)) {
      continue
    }
    const value = Number(digits.replaceAll('_', ''))
    const share = value * RELATIVE_STEP
    const step = Number.isInteger(value) ? Math.max(Math.round(share), 1) : share
    for (const changed of [value - step, value + step]) {
      const contents = source.replace(line, declaration + changed)
      yield { label: `${name} ${value} -> ${changed}`, contents }
    }
  }
}

/** Each pattern with alternatives, made to match nothing, and each word in a list, misspelt. */
function* changedPatterns(source) {
  const patterns = source.match(/(?<=\s)\/(?![\s/*])(?:\\.|[^\n\\/])+\//g) ?? []
  for (const pattern of patterns.filter((each) => each.includes('|'))) {
    yield { label: `without ${pattern.slice(0, 30)}`, contents: source.replace(pattern, '/(?!)/') }
  }
  for (const [list] of source.matchAll(/(?<=^const [A-Z_]+ = )\['[^\]]*\]/gm)) {
    for (const [word] of list.matchAll(/'\w+'/g)) {
      yield { label: `without ${word}`, contents: source.replace(list, list.replace(word, "'?'")) }
    }
  }
}

async function firstBrokenPin(mutant) {
  const mutate = {
    name: 'mutate',
    setup(bundler) {
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        path === mutant?.file ? { contents: mutant.contents, loader: 'ts' } : undefined,
      )
    },
  }
  const outfile = `.cache/mutant-${bundles++}.mjs`
  await bundleForNode({ stdin: { contents: ENTRY, resolveDir: root } }, outfile, {
    plugins: [mutate],
  })
  const engine = await import(pathToFileURL(join(root, outfile)))
  rmSync(join(root, outfile))
  const inTransform2 = () => brokenPins('transform-2.tsv', transform2Rows(engine)).next().value
  if (mutant && mutant.path in TUNED_FOR_TRANSFORM_2) {
    return inTransform2()
  }
  return (
    brokenPins('packing-1.tsv', packingRows(engine)).next().value ??
    brokenPins('transform-1.tsv', transformRows(engine, 1)).next().value ??
    inTransform2()
  )
}
