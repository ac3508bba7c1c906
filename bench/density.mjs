import { readFileSync } from 'node:fs'
import { toonFilesBeside } from './data.mjs'
import { table } from './measure.mjs'
import { DIARIES, STABLE } from './sections.mjs'

const MAX_STABLE_DENSITY = 4
const MIN_DIARY_DENSITY = 6.5

const LABELLED = [
  { label: 'diary', sections: DIARIES, isRight: (density) => density >= MIN_DIARY_DENSITY },
  { label: 'stable', sections: STABLE, isRight: (density) => density <= MAX_STABLE_DENSITY },
]

export async function run({ ask, dir }) {
  await scoreLabelledSections(ask)
  const files = toonFilesBeside(dir)
  if (files.length > 0) {
    await scoreRealFiles(ask, files)
  }
}

async function scoreLabelledSections(ask) {
  const rows = []
  for (const { label, sections, isRight } of LABELLED) {
    for (const { ref, density, nature } of await audit(ask, label, JSON.stringify(sections))) {
      rows.push([sectionName(ref), label, density, nature, isRight(density) ? 'yes' : 'no'])
    }
  }
  const verdict = `On its side of ${MAX_STABLE_DENSITY} and ${MIN_DIARY_DENSITY}`
  table(
    'Density of written sections (model-labelled)',
    ['Section', 'Label', 'Density', 'Inferred nature', verdict],
    rows,
  )
}

async function scoreRealFiles(ask, files) {
  const rows = []
  for (const [index, { name, path }] of files.entries()) {
    // The audit selects by prefix, and the `x` keeps `real1` from matching `real10`.
    const sections = await audit(ask, `real${index}x`, readFileSync(path))
    const highest = sections?.toSorted((a, b) => b.density - a.density)[0]
    if (highest) {
      rows.push([
        name,
        sections.length,
        sections.filter(({ density }) => density > MAX_STABLE_DENSITY).length,
        `${highest.density} (${sectionName(highest.ref)})`,
      ])
    }
  }
  table(
    'Density in real files that are valid (unlabelled)',
    ['File', 'Sections', `Above ${MAX_STABLE_DENSITY}`, 'Highest'],
    rows,
  )
}

/** Stores a document and returns its audited sections, or undefined if it is refused. */
async function audit(ask, name, body) {
  const { status } = await ask(`/v1/memory/density/docs/${name}`, body, {
    method: 'PUT',
    expect: [200, 201, 400, 422],
  })
  if (status >= 400) {
    return undefined
  }
  const report = await ask(`/v1/memory/density/audit?prefix=${name}`, undefined, { method: 'GET' })
  return JSON.parse(report.bytes).sections
}

function sectionName(ref) {
  return ref.split('#')[1]
}
