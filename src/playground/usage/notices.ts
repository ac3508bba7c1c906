// What the page shows when it has no figures. Each notice says what to do next.
import { button, code, element, field, quiet } from '../dom'
import { card } from './parts'
import type { Failure, Mode } from './report'

const paragraph = (...children: (Node | string)[]): HTMLElement => element('p', {}, ...children)

export function keyNotice(title: string): HTMLElement {
  return card(
    'usage-notice',
    title,
    paragraph(
      'Paste a key into “API key” at the top of the page. ',
      code('toon-edge serve'),
      ' prints one when it starts, and a deployed Worker has its keys in ',
      code('API_KEYS'),
      '.',
    ),
    button('Enter a key', () => field('key').focus()),
  )
}

export function failureNotice({ error }: Failure): HTMLElement {
  const cause = element('p', { className: 'bad', role: 'alert' }, error)
  return card('usage-notice', 'The usage could not be read', cause)
}

export function wrapperNote(mode?: Mode): HTMLElement {
  return paragraph(
    code(mode === 'shadow' ? 'toon-edge mcp --shadow' : 'toon-edge mcp'),
    ' keeps its records on its own machine, so they never show here. Read them with ',
    code('toon-edge usage'),
    '.',
  )
}

export function emptyNotice(): HTMLElement {
  const command = 'toon-edge serve --upstream openai=https://api.openai.com'
  return card(
    'usage-notice',
    'Nothing was recorded in this period',
    paragraph('Choose a longer period. A request shows here within five seconds of its end.'),
    wrapperNote(),
    paragraph(
      'To record an agent, start the server with an upstream, and give the agent ',
      code(`${location.origin}/proxy/openai/v1`),
      ' as its base URL:',
    ),
    element('pre', {}, command),
    quiet('A key sees only the requests made under its name, unless it is an admin.'),
  )
}
