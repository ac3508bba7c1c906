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

Settings come from the environment: API_KEYS, UPSTREAMS, PUBLIC_CONVERT, CORS_ORIGINS.`

try {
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
  } else if (values.help || positionals.length === 0) {
    console.log(HELP)
  } else if (positionals.join(' ') !== 'serve') {
    throw new Error(`There is no command "${positionals.join(' ')}". Try --help.`)
  } else if (!/^\d+$/.test(values.port) || Number(values.port) > 65535) {
    throw new Error('--port must be from 0 to 65535.')
  } else {
    await serve({ port: Number(values.port), dataDir: values.data, upstreams: values.upstream })
  }
} catch (error) {
  const message = error instanceof Error ? error.message : String(error)
  console.error(`toon-edge: ${message.replace(/^(Unknown option '.*?')\..*/s, '$1. Try --help.')}`)
  process.exit(1)
}
