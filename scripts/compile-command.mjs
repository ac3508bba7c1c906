// Runs the bundled command on small files, and saves the code that V8 compiled for that.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { importSource } from './bundle.mjs'
import { root } from './project.mjs'

const JSON_FILE = join(root, 'examples/tickets.json')
const TOON_FILE = join(root, 'examples/team/registry.toon')
const CALLS = [
  ['encode', JSON_FILE],
  ['shrink', JSON_FILE],
  ['decode', TOON_FILE],
  ['validate', TOON_FILE],
]

const { bundledCommand } = await importSource('cli/bundled-command')
const command = bundledCommand(pathToFileURL(join(root, 'dist/')))
for (const args of CALLS) {
  process.argv = [process.execPath, 'toon-edge', ...args]
  command.run()
}
process.on('exit', command.saveCompiledCode)
