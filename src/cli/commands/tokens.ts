import { type Command, Option } from 'commander'
import { tokenReport, tokenReportOptions } from '../../engine/operations/tokens'
import { charsetOptions } from '../../engine/pipeline/options'
import { dataCommand, type OutputFlags } from '../data-command'
import { addFlags, examples } from '../flags'
import { withInput } from '../input'
import { writeOutput } from '../output'
import { tellNotes } from '../remarks'

export function addTokens(program: Command): void {
  const command = dataCommand(program, 'tokens', 'Count the tokens of any text, as it is.')
  const readOptions = addFlags(command, { ...tokenReportOptions, ...charsetOptions })
  // The answer is itself the statistics, so the flag is accepted and adds nothing.
  command.addOption(new Option('--stats').hideHelp())
  command.addHelpText(
    'after',
    examples('toon-edge tokens prompt.md', 'git diff | toon-edge tokens --model gpt-4'),
  )
  command.action((file: string | undefined, { output }: OutputFlags) => {
    const options = readOptions()
    return withInput(file, options, (input) => {
      writeOutput(
        JSON.stringify({ ...tokenReport(input, options), bytes: input.byteLength }),
        output,
      )
      tellNotes(input.notes ?? [])
    })
  })
}
