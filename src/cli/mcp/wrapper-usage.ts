import { basename } from 'node:path'
import { countTokens } from '../../engine/tokens/count'
import type { RewrittenMessage } from '../../engine/tool-results/mcp/responses'
import type { ShrinkSettings } from '../../engine/tool-results/settings'
import type { ResultOutcome } from '../../engine/tool-results/shrink'
import { partsOf, queryAnswerOutcome, queryDefinitionOutcome } from '../../service/usage/event'
import { FolderLedger } from '../usage/folder-ledger'

/** These start a server that a later argument names. */
const LAUNCHER = /^(npx|uvx?|pipx|bunx?|pnpm|dlx|deno|node|python[\d.]*|run|tsx)(\.exe|\.cmd)?$/

/** Records each of a wrapper's tool lists, results and queries in the data folder's ledger. */
export class WrapperUsage {
  private readonly ledger: FolderLedger
  private readonly upstream: string

  constructor(
    dataDir: string,
    commandLine: string[],
    private readonly mode: ShrinkSettings['mode'],
  ) {
    this.ledger = new FolderLedger(dataDir)
    this.upstream = serverName(commandLine)
  }

  addMessage({ outcomes, lists }: RewrittenMessage): void {
    if (outcomes.length > 0) {
      this.record(outcomes, 0)
    }
    for (const { definitions, added } of lists) {
      this.record(added > 0 ? [queryDefinitionOutcome(added)] : [], definitions)
    }
  }

  addQuery(answer: string[]): void {
    this.record([queryAnswerOutcome(countTokens(answer.join('\n')))], 0)
  }

  flush(): void {
    this.ledger.flush()
  }

  private record(outcomes: ResultOutcome[], definitionTokens: number): void {
    this.ledger.record({
      at: Date.now(),
      key: null,
      route: 'mcp',
      upstream: this.upstream,
      model: null,
      mode: this.mode,
      parts: partsOf(outcomes),
      definitionTokens,
      inputTokens: null,
      cachedTokens: null,
    })
  }
}

/**
 * The program or package that is run. Later arguments are left out, since they may hold secrets.
 */
function serverName([command = '', ...args]: string[]): string {
  if (!LAUNCHER.test(basename(command))) {
    return basename(command)
  }
  const named = args.find((arg) => !/^(-y|--yes)$/.test(arg) && !LAUNCHER.test(arg))
  return basename(named && /^[\w@./\\:][\w@./\\:-]*$/.test(named) ? named : command)
}
