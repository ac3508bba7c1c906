import { button, code, element, field, quiet } from '../dom'
import { toolbar } from './parts'
import { link } from './place'
import { getJson } from './requests'

const INTRODUCTION =
  'A space is a folder of documents that agents load and write, with every revision kept.'

export function keyView(): Node[] {
  const enterKey = button('Enter a key', () => field('key').focus())
  enterKey.className = 'primary'
  return [
    element('p', {}, `${INTRODUCTION} To open one, paste a key into “API key” above.`),
    element(
      'p',
      {},
      code('toon-edge serve'),
      ' prints a key when it starts, and keeps it in ',
      code('.toon-edge/key'),
      '. The keys of a deployed server are in its ',
      code('API_KEYS'),
      ' setting.',
    ),
    toolbar(enterKey),
    quiet('The key is kept until you close this tab.'),
  ]
}

export async function listSpaces(): Promise<string[]> {
  const { spaces } = await getJson<{ spaces: { name: string }[] }>('')
  return spaces.map(({ name }) => name)
}

export async function spacesView(): Promise<Node[]> {
  const spaces = await listSpaces()
  const advice =
    spaces.length > 0
      ? 'This key can read these:'
      : 'This key has none yet. Type a name under “Space name”, open it, and make its first document.'
  const rows = spaces.map((space) => element('li', {}, link({ space }, space)))
  return [
    element('p', {}, `${INTRODUCTION} ${advice}`),
    element('ul', { className: 'rows' }, ...rows),
  ]
}

export function emptySpaceView(space: string): Node[] {
  return [
    element('p', {}, 'This space has no documents yet. Make the first one here.'),
    toolbar(link({ space, view: 'new' }, 'Make a document', 'button primary')),
    quiet(
      'A folder of .toon and .md files can be uploaded with ',
      element('code', {}, 'toon-edge memory push'),
      '.',
    ),
  ]
}
