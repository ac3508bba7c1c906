import { byId, field } from './dom'

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`

/** Shows the curl command for a request. Typed text is in the copy, so that it runs as it is. */
export function showCommand(url: string, input: File | string): void {
  const curl = `curl${field('key').value ? ' -H "X-Toon-Key: $KEY"' : ''} --data-binary`
  const commandFor = (text: string): string =>
    input instanceof File
      ? `${curl} ${quote(`@${input.name}`)} ${quote(url)}`
      : `printf %s ${quote(text)} | ${curl} @- ${quote(url)}`
  byId('curl').textContent = commandFor('…')
  Object.assign(byId('copy'), {
    textContent: 'Copy curl',
    onclick: () => copy(commandFor(String(input))),
  })
}

async function copy(command: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(command)
    byId('copy').textContent = 'Copied'
  } catch {
    byId('curl').textContent = command
    getSelection()?.selectAllChildren(byId('curl'))
  }
}
