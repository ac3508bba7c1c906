import type { z } from 'zod'
import { Problem } from '../../engine/core/problem'

/** Reads one setting, given as JSON text or as a value. An error names the place in it and never quotes it. */
export function readSetting<Schema extends z.ZodType>(
  name: string,
  given: unknown,
  schema: Schema,
): z.output<Schema> | undefined {
  if (given === undefined || given === null || given === '') {
    return undefined
  }
  const { data, error } = schema.safeParse(typeof given === 'string' ? parse(name, given) : given)
  if (!error) {
    return data
  }
  const issue = error.issues[0]!
  // A secret pasted in the wrong place can end up as a member's name.
  const shown = (member: PropertyKey): string =>
    /^(?!tek_)[\w*-]{1,20}$/.test(String(member)) ? String(member) : '…'
  const { message } = issue.code === 'invalid_key' ? issue.issues[0]! : issue
  const fault =
    issue.code === 'unrecognized_keys' ? `unknown member "${shown(issue.keys[0]!)}"` : message
  throw new Problem(
    'bad-setting',
    `The setting ${[name, ...issue.path.map(shown)].join('.')} is malformed: ${fault}.`,
  )
}

function parse(name: string, text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    // The schema can say better what a bare word should have been.
    if (/^\w+$/.test(text)) {
      return text
    }
    throw new Problem('bad-setting', `The setting ${name} is malformed: it is not valid JSON.`)
  }
}
