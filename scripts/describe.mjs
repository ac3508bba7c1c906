// Writes the files that are derived from the source. With --check, fails if one is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { importSource } from './bundle.mjs'
import './generate.mjs'
import { root } from './project.mjs'

const source = await importSource('app', 'routes/service', 'core/problem')

const errorsPage = () => `# Errors

<!-- Written by \`npm run describe\` from src/core/problem.ts. -->

A refusal is \`application/problem+json\` (RFC 9457). \`code\` is stable, \`detail\` names the cause, and \`hint\` says what to
try. \`line\` and \`column\`, or \`path\`, give the place where there is one. Columns count UTF-16 units from 1.

| Status | Code | Usual remedy |
|---|---|---|
${Object.entries(source.PROBLEMS)
  .map(([code, [status, hint]]) => `| ${status} | \`${code}\` | ${hint} |`)
  .join('\n')}
`

const files = {
  'openapi/openapi.json': source.describeApi(source.app),
  'docs/errors.md': errorsPage(),
}

for (const [name, text] of Object.entries(files)) {
  const file = join(root, name)
  if (!process.argv.includes('--check')) writeFileSync(file, text)
  else if (!existsSync(file) || readFileSync(file, 'utf8') !== text) {
    console.error(`${name} is stale. Run: npm run describe`)
    process.exitCode = 1
  }
}
