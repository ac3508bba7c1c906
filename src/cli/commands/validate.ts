import { type Command, Option } from 'commander'
import { liftLimits } from '../../engine/core/limits'
import { validateOptions } from '../../engine/operations/validate'
import { charsetOptions, repairOptions } from '../../engine/pipeline/options'
import { EXIT_REFUSED, tell, UsageError } from '../failure'
import { addFlags, examples } from '../flags'
import { STDIN } from '../input'
import { writeStdout } from '../output'
import { type Checked, type CheckOptions, checkDocument } from '../validate/check'
import { assertRewritable, type Document, findDocuments } from '../validate/documents'
import { paintFor, REPORTERS, summary } from '../validate/reporters'
import { readSchemaFile, SCHEMA_FLAG } from '../validate/schema-file'

interface ValidateFlags {
  schema?: string
  fix?: boolean
  'fix=safe'?: boolean
  'fix=assumed'?: boolean
  staged?: boolean
  reporter: keyof typeof REPORTERS
}

export function addValidate(program: Command): void {
  const command = program
    .command('validate')
    .description('Find every fault in TOON files, and repair them.')
    .argument('[PATH...]', 'Files, folders or globs. Default: stdin.')
    // Each level is a flag of its own: a flag with an optional value would take a file's name.
    .option('--fix', 'Repair in place if the result is valid. No value changes.')
    .addOption(new Option('--fix=safe').hideHelp())
    .option('--fix=assumed', 'Also make the fixes that state an assumption.')
    .addOption(SCHEMA_FLAG)
    .option('--staged', 'Check what git would commit. Default: the changed .toon files.')
    .addOption(
      new Option('--reporter <NAME>', 'The form of the report.')
        .choices(Object.keys(REPORTERS))
        .default('text'),
    )
    .hook('preAction', () => liftLimits())
  const readOptions = addFlags(command, {
    recount: repairOptions.recount,
    warnings: validateOptions.warnings.describe('`error` makes a warning fail too.'),
    name: validateOptions.name.describe('The file name to show for stdin.'),
    from: validateOptions.from.describe(
      'Take any input as TOON: accept it if empty, and let --fix rewrite it whatever its name.',
    ),
    ...charsetOptions,
  })
  command.addHelpText(
    'after',
    examples(
      "toon-edge validate memory/ 'prompts/**/*.toon'",
      'toon-edge validate --fix answer.toon',
      'toon-edge validate answer.toon --schema order.schema.json',
      'toon-edge validate --staged --warnings error',
      'toon-edge validate . --reporter github',
    ),
  )
  command.action(async (paths: string[], flags: ValidateFlags) => {
    const options = {
      ...readOptions(),
      fix: fixLevel(flags),
      schema: await readSchemaFile(flags.schema),
    }
    if (options.recount && !options.fix) {
      throw new UsageError('--recount is a repair, so it needs --fix.')
    }
    const documents = flags.staged
      ? await fromIndex(paths, options)
      : await fromDisk(paths, options.name)
    if (options.fix) {
      assertRewritable(documents, options.from)
    }
    const results: Checked[] = []
    for (const document of documents) {
      results.push(await checkDocument(document, options))
    }
    // Set first, so that a reader who closes the pipe early cannot turn a failure into a pass.
    process.exitCode = results.every(({ passes }) => passes) ? 0 : EXIT_REFUSED

    const isStdoutTaken = options.fix && documents.some(({ path }) => path === STDIN)
    const stream = isStdoutTaken ? process.stderr : process.stdout
    const report = REPORTERS[flags.reporter](results, paintFor(stream))
    if (isStdoutTaken) {
      process.stderr.write(report)
    } else {
      writeStdout(report)
    }
    if (flags.reporter !== 'json' && (report !== '' || stream.isTTY)) {
      tell(summary(results, options.fix !== undefined))
    }
  })
}

function fixLevel(flags: ValidateFlags): CheckOptions['fix'] {
  if (flags['fix=assumed']) {
    return 'assumed'
  }
  return flags.fix || flags['fix=safe'] ? 'safe' : undefined
}

async function fromIndex(paths: string[], { fix }: CheckOptions): Promise<Document[]> {
  if (fix) {
    throw new UsageError(
      '--fix changes working files, and --staged reads only what git would commit. Run --fix without --staged, then git add.',
    )
  }
  const { stagedDocuments } = await import('../validate/staged')
  return stagedDocuments(paths)
}

function fromDisk(paths: string[], stdinName: string | undefined): Promise<Document[]> {
  if (paths.length === 0 && process.stdin.isTTY) {
    throw new UsageError('Name a file, a folder or a glob, or pipe the TOON in. Try --help.')
  }
  return findDocuments(paths.length > 0 ? paths : [STDIN], stdinName)
}
