import { wildcard } from '../core/wildcard'
import type { ToolResult } from './provider'
import type { ShrinkSettings, ToolRule } from './settings'
import { type CalledTool, calledTool } from './tool-call'
import type { SkipReason, TransformContext } from './transform'
import { purposeOf } from './transform-2/purpose'

/** Clients put a server's name before a tool's. */
const QUERY_TOOL_NAME = /(^|[^a-z\d])toon_query$/i

/** What is decided about a result before its text is read. It is part of the cache key. */
export interface ResultPlan {
  version: ShrinkSettings['transform']
  context: TransformContext
  /** Why it stays as it is, whatever its text. */
  leaveBecause?: SkipReason
  /** Why it stays as it is, unless it is too large. */
  keepBecause?: SkipReason
  /** Its tool is unknown, so text of several lines could be a file. */
  mayBeFile: boolean
}

/** `stashOwner` is undefined where there is no stash. */
export function planFor(
  result: Omit<ToolResult, 'span'>,
  isString: boolean,
  settings: ShrinkSettings,
  stashOwner: string | undefined,
): ResultPlan {
  const tool = calledTool(result.call)
  const rule = ruleForTool(settings.rules, tool)
  const mayBeFile = tool.name === '' && settings.unnamed !== 'shrink'
  const protectedAs = protectionOf(result)
  const skippedAs = skipOf(tool, rule, mayBeFile, settings.rules)
  const context: TransformContext = {
    tool: tool.name,
    wrapper: tool.wrapper,
    isString,
    needsWrapper: result.needsWrapper ?? false,
    rule,
    hint: settings.hint,
  }
  if (settings.transform === 1) {
    return { version: 1, context, leaveBecause: protectedAs ?? skippedAs, mayBeFile }
  }

  const purpose = purposeOf(tool)
  const isExempt = purpose === 'file' || protectedAs === 'program'
  const budget = rule?.stash ?? (isExempt ? false : settings.stash)
  const stash = budget && stashOwner !== undefined ? { budget, owner: stashOwner } : undefined
  return {
    version: 2,
    context: { ...context, purpose, stash, isProtected: protectedAs !== undefined },
    leaveBecause: protectedAs === 'program' && !stash ? protectedAs : skippedAs,
    keepBecause: protectedAs,
    mayBeFile,
  }
}

export function isQueryTool(name: string): boolean {
  return QUERY_TOOL_NAME.test(name)
}

/** For text that could be a file: only a rule's `max_tokens` or `stash` applies to it. */
export function asFile(context: TransformContext): TransformContext {
  return { ...context, isProtected: true, stash: context.rule?.stash ? context.stash : undefined }
}

/** The first rule for the tool or for its wrapper. */
function ruleForTool(rules: ToolRule[], { name, wrapper }: CalledTool): ToolRule | undefined {
  return rules.find(({ match }) => [name, wrapper ?? name].some(wildcard(match)))
}

function protectionOf({ call, isError }: Omit<ToolResult, 'span'>): SkipReason | undefined {
  if (call.isForProgram) {
    return 'program'
  }
  return isError ? 'error' : undefined
}

function skipOf(
  tool: CalledTool,
  rule: ToolRule | undefined,
  mayBeFile: boolean,
  rules: ToolRule[],
): SkipReason | undefined {
  if (isQueryTool(tool.name)) {
    return 'query'
  }
  if (rule?.skip || ruleForTool(rules, { ...tool, wrapper: undefined })?.skip) {
    return 'rule'
  }
  // Without a name, it may be the result of a tool that a rule skips.
  return mayBeFile && rules.some(({ skip }) => skip) ? 'unnamed' : undefined
}
