import { parseArgs } from 'node:util'
import { version } from '../../package.json'
import { serve } from './serve'

const HELP = `Usage: toon-edge serve [options]

Runs toon-edge in workerd on 127.0.0.1.

Options:
  --port N               the port (default 8787; 0 picks a free one)
  --data DIR             where memory and the generated key are kept (default .toon-edge)
  --upstream NAME=URL    add a public upstream at /proxy/NAME/; may be repeated
  -h, --help             show this text
  -v, --version          show the version

Settings come from the environment: API_KEYS, UPSTREAMS, COMPRESS, PUBLIC_CONVERT, CORS_ORIGINS.`

const MAX_PORT = 65535

try {
  await main()
} catch (error) {
  console.error(`toon-edge: ${describeError(error)}`)
  process.exit(1)
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      port: { type: 'string', default: '8787' },
      data: { type: 'string', default: '.toon-edge' },
      upstream: { type: 'string', multiple: true, default: [] },
      help: { type: 'boolean', short: 'h' },
      version: { type: 'boolean', short: 'v' },
    },
  })
  if (values.version) {
    console.log(version)
    return
  }
  if (values.help || positionals.length === 0) {
    console.log(HELP)
    return
  }
  const command = positionals.join(' ')
  if (command !== 'serve') {
    throw new Error(`There is no command "${command}". Try --help.`)
  }
  await serve({ port: readPort(values.port), dataDir: values.data, upstreams: values.upstream })
}

function readPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > MAX_PORT) {
    throw new Error(`--port must be from 0 to ${MAX_PORT}.`)
  }
  return Number(text)
}

function describeError(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error)
  // Node follows an unknown option with advice on positional arguments, which does not apply.
  return message.replace(/^(Unknown option '.*?')\..*/s, '$1. Try --help.')
}
