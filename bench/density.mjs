import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { table } from './measure.mjs'
import { DIARIES, STABLE } from './sections.mjs'

export async function run({ ask, dir }) {
  const sectionsOf = async (name, body) => {
    const { status } = await ask(`/v1/memory/density/docs/${name}`, body, {
      method: 'PUT',
      expect: [200, 201, 400, 422],
    })
    return status > 201
      ? undefined
      : JSON.parse(
          (await ask(`/v1/memory/density/audit?prefix=${name}`, undefined, { method: 'GET' }))
            .bytes,
        ).sections
  }

  const rows = []
  for (const [label, sections, isRight] of [
    ['diary', DIARIES, (score) => score >= 6.5],
    ['stable', STABLE, (score) => score <= 4],
  ]) {
    for (const { ref, density, nature } of await sectionsOf(label, JSON.stringify(sections))) {
      rows.push([ref.split('#')[1], label, density, nature, isRight(density) ? 'yes' : 'no'])
    }
  }
  table(
    'Density of written sections (model-labelled)',
    ['Section', 'Label', 'Density', 'Inferred nature', 'On its side of 4 and 6.5'],
    rows,
  )

  // Real files are looked for beside the JSON ones.
  const realDir = dir && join(dir, '..', 'toon')
  if (!realDir || !existsSync(realDir)) {
    return
  }
  const files = []
  for (const [index, file] of readdirSync(realDir).entries()) {
    const sections = await sectionsOf(`real${index}x`, readFileSync(join(realDir, file)))
    const highest = sections?.toSorted((a, b) => b.density - a.density)[0]
    if (highest) {
      files.push([
        file,
        sections.length,
        sections.filter(({ density }) => density > 4).length,
        `${highest.density} (${highest.ref.split('#')[1]})`,
      ])
    }
  }
  table(
    'Density in real files that are valid (unlabelled)',
    ['File', 'Sections', 'Above 4', 'Highest'],
    files,
  )
}
