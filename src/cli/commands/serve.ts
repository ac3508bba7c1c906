import type { Command } from 'commander'
import { UsageError } from '../failure'

const MAX_PORT = 65535

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('Run the service in workerd.')
    .option('--port <N>', 'The port; 0 picks a free one.', readPort, 8787)
    .option('--data <DIR>', 'Where memory and the generated key are kept.', '.toon-edge')
    .option(
      '--upstream <NAME=URL>',
      'Add a public upstream at /proxy/NAME/; may be repeated.',
      (flag: string, earlier: string[] = []) => [...earlier, flag],
    )
    .addHelpText(
      'after',
      '\nSettings come from the environment: API_KEYS, UPSTREAMS, COMPRESS, PUBLIC_CONVERT, CORS_ORIGINS.',
    )
    .action(async ({ port, data, upstream = [] }) => {
      const { serve } = await import('../serve')
      await serve({ port, dataDir: data, upstreams: upstream })
    })
}

function readPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > MAX_PORT) {
    throw new UsageError(`--port must be from 0 to ${MAX_PORT}.`)
  }
  return Number(text)
}
