import { escapePart, MAX_NAME_LENGTH, unescapePart } from './names'

const ROOT = '/memories'
/** Such a path could not leave the space, but the tool's documentation asks for a refusal. */
const TRAVERSAL = /(^|[/\\]|%2f|%5c)(\.|%2e){2}($|[/\\]|%2f|%5c)/i

/**
 * The document, or the folder of documents, that a path of the memory tool names. The root is ''.
 */
export function nameOfPath(path: string): string {
  if (typeof path !== 'string' || !`${path}/`.startsWith(`${ROOT}/`)) {
    throw new Error(`The path must be ${ROOT} or begin with ${ROOT}/, got: ${path}`)
  }
  if (TRAVERSAL.test(path)) {
    throw new Error(`The path ${path} must not contain "..".`)
  }
  const parts = path.slice(ROOT.length).split('/')
  const name = parts
    .filter((part) => part !== '' && part !== '.')
    .map(escapePart)
    .join('/')
  if (name.length > MAX_NAME_LENGTH) {
    throw new Error(`The path ${path} is too long. Choose a shorter name.`)
  }
  return name
}

export function pathOfName(name: string): string {
  return name === '' ? ROOT : [ROOT, ...name.split('/').map(unescapePart)].join('/')
}
