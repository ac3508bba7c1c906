import { mkdirSync, statSync } from 'node:fs'
import { type Command, Option } from 'commander'
import { MemoryClient } from '../../library/memory/client'
import { serverAddress } from '../../library/memory/connection'
import { EXIT_REFUSED, UsageError } from '../failure'
import { examples } from '../flags'
import type { Direction } from '../memory/decision'
import { Folder } from '../memory/folder'
import { RECORD_FILE, SyncRecord } from '../memory/record'
import { Report } from '../memory/report'
import { synchronise } from '../memory/sync'

interface MemoryFlags {
  space: string
  url: string
  dryRun?: boolean
  delete?: boolean
}

const DIRECTIONS: Record<Direction, { description: string; deletes: string }> = {
  push: {
    description: "Store a folder's new and changed .toon and .md files in a space.",
    deletes: 'Also delete the documents whose files were removed.',
  },
  pull: {
    description: "Write a space's new and changed documents to a folder.",
    deletes: 'Also delete the files whose documents were deleted.',
  },
}

export function addMemory(program: Command): void {
  const memory = program
    .command('memory')
    .description('Keep a folder, and so git, in step with a memory space.')
  for (const direction of Object.keys(DIRECTIONS) as Direction[]) {
    memory
      .command(direction)
      .description(DIRECTIONS[direction].description)
      .argument('<FOLDER>', `Commit its ${RECORD_FILE} along with the files.`)
      .requiredOption('--space <NAME>', 'The space.')
      .addOption(
        new Option('--url <URL>', 'The server. TOON_EDGE_KEY holds its key.')
          .env('TOON_EDGE_URL')
          .default('http://localhost:8787'),
      )
      .option('--dry-run', 'Say what would happen, and change nothing.')
      .option('--delete', DIRECTIONS[direction].deletes)
      .addHelpText(
        'after',
        examples(
          `toon-edge memory ${direction} memory/ --space team`,
          `toon-edge memory ${direction} memory/ --space team --delete --dry-run`,
        ),
      )
      .action((path: string, flags: MemoryFlags) => run(direction, path, flags))
  }
}

async function run(direction: Direction, path: string, flags: MemoryFlags): Promise<void> {
  const client = clientFor(flags)
  const existing = statSync(path, { throwIfNoEntry: false })
  if (existing ? !existing.isDirectory() : direction === 'push') {
    throw new UsageError(`${path} is not a folder.`)
  }
  if (!flags.dryRun) {
    mkdirSync(path, { recursive: true })
  }
  const folder = new Folder(path)
  const record = new SyncRecord(folder, serverAddress(flags.url), flags.space)
  const report = new Report(direction, flags.dryRun)
  // Set first, so that a run which a closed pipe cuts short is no success.
  process.exitCode = EXIT_REFUSED
  await synchronise({ ...flags, direction, client, folder, record, report })
  report.summarise()
  process.exitCode = report.isClean ? 0 : EXIT_REFUSED
}

function clientFor({ url, space }: MemoryFlags): MemoryClient {
  const key = process.env.TOON_EDGE_KEY?.trim()
  if (!key) {
    throw new UsageError('Set TOON_EDGE_KEY to a key with a right to the space.')
  }
  try {
    return new MemoryClient({ url, key, space })
  } catch (error) {
    throw new UsageError((error as Error).message)
  }
}
