import { MemoryClient } from './client'
import type { MemoryOptions } from './connection'
import { ToolFiles } from './tool-files'
import { insertLines, replaceOnce } from './tool-text'

/**
 * The commands of Anthropic's memory tool. A failure throws an error that is meant for the model.
 */
export interface MemoryToolHandlers {
  view(command: { path: string; view_range?: number[] | null }): Promise<string>
  create(command: { path: string; file_text: string }): Promise<string>
  str_replace(command: { path: string; old_str: string; new_str?: string }): Promise<string>
  insert(command: { path: string; insert_line: number; insert_text: string }): Promise<string>
  delete(command: { path: string }): Promise<string>
  rename(command: { old_path: string; new_path: string }): Promise<string>
}

/**
 * Keeps the files of Anthropic's memory tool in a space, where `/memories/notes.md` is the document
 * `notes.md`.
 *
 * @example
 * const tools = [betaMemoryTool(memoryToolHandlers({ url, key, space: 'assistant' }))]
 */
export function memoryToolHandlers(options: MemoryOptions): MemoryToolHandlers {
  const files = new ToolFiles(new MemoryClient(options))

  // The SDK starts all the calls of a turn at once, but the model means them in order.
  let previous: Promise<unknown> = Promise.resolve()
  const inOrder = (run: () => Promise<string>): Promise<string> => {
    const result = previous.then(run)
    previous = result.catch(() => undefined)
    return result
  }

  return {
    view: ({ path, view_range }) => inOrder(() => files.view(path, view_range)),
    create: ({ path, file_text }) =>
      inOrder(() => files.create(path, required('file_text', file_text))),
    str_replace: ({ path, old_str, new_str }) =>
      inOrder(async () => {
        const answer = await files.edit(path, (text) =>
          replaceOnce(path, text, required('old_str', old_str), required('new_str', new_str ?? '')),
        )
        return answer ?? fail(`The path ${path} does not exist. Please provide a valid path.`)
      }),
    insert: ({ path, insert_line, insert_text }) =>
      inOrder(async () => {
        const answer = await files.edit(path, (text) =>
          insertLines(path, text, insert_line, required('insert_text', insert_text)),
        )
        return answer ?? fail(`The path ${path} does not exist`)
      }),
    delete: ({ path }) => inOrder(() => files.delete(path)),
    rename: ({ old_path, new_path }) => inOrder(() => files.rename(old_path, new_path)),
  }
}

/** The SDK passes on a model's input unchecked. */
function required(parameter: string, value: unknown): string {
  return typeof value === 'string'
    ? value
    : fail(`The \`${parameter}\` parameter must be a string.`)
}

function fail(message: string): never {
  throw new Error(message)
}
