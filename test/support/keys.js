import { call } from './worker-client'

const API_KEYS = JSON.stringify([
  { name: 'writer', key: 'tek_writer', spaces: { '*': 'write' }, upstreams: ['*'] },
  { name: 'second', key: 'tek_second', spaces: { '*': 'write' } },
  { name: 'reader', key: 'tek_reader', spaces: { 'team-*': 'read' } },
])

let spaceCount = 0

/** A memory client with a write key, for the named space or else for a new one. */
export function space(name = `team-${spaceCount++}`) {
  const send = (method) => (path, body, headers) =>
    call(method, `/v1/memory/${name}/${path}`, {
      body: typeof body === 'object' && !ArrayBuffer.isView(body) ? JSON.stringify(body) : body,
      headers: { 'x-toon-key': 'tek_writer', ...headers },
      settings: { API_KEYS },
    })
  const bodiless = (method) => (path, headers) => send(method)(path, undefined, headers)
  return {
    name,
    get: bodiless('GET'),
    delete: bodiless('DELETE'),
    put: send('PUT'),
    patch: send('PATCH'),
    post: send('POST'),
  }
}
