import { byId } from './dom'
import { createExampleSpace } from './example-space'
import { apiKey, rememberKey } from './key'
import { helpKeyboard } from './reference-keyboard'

interface ViewerRequest {
  url: string
  headers: Record<string, string>
  /** It is the request for the OpenAPI document itself. */
  loadSpec?: boolean
}

interface ViewerResponse {
  url: string
  headers: Record<string, unknown>
  text?: unknown
  data?: unknown
}

declare function SwaggerUIBundle(options: object): {
  specActions: {
    changeParam(operation: string[], name: string, place: string, value: string): void
  }
}

const STASH_HANDLE = /res_[\da-f]{24}/

rememberKey()
helpKeyboard(byId('reference'))
byId('example-space').addEventListener('submit', (event) => {
  event.preventDefault()
  createExampleSpace()
})

const viewer = SwaggerUIBundle({
  url: '/openapi.json',
  dom_id: '#reference',
  // Without this the viewer would call an outside service.
  validatorUrl: null,
  deepLinking: true,
  tryItOutEnabled: true,
  requestInterceptor: completeRequest,
  responseInterceptor: async (response: ViewerResponse) => offerStashHandle(await asText(response)),
})

/** Adds the key, and what OpenAPI cannot say: two accepted types, and slashes in a parameter. */
function completeRequest(request: ViewerRequest): ViewerRequest {
  if (request.loadSpec) {
    return request
  }
  if (apiKey()) {
    request.headers['X-Toon-Key'] = apiKey()
  }
  const url = new URL(request.url, location.origin)
  if (url.pathname === '/mcp') {
    request.headers.accept = 'application/json, text/event-stream'
  }
  if (url.pathname.startsWith('/proxy/')) {
    url.pathname = url.pathname.replaceAll('%2F', '/')
    request.url = url.href
  }
  return request
}

/** The viewer takes TOON for binary data, and would call it an unrecognized type. */
async function asText(response: ViewerResponse): Promise<ViewerResponse> {
  if (response.text instanceof Blob && String(response.headers['content-type']).includes('toon')) {
    response.text = await response.text.text()
    response.data = response.text
  }
  return response
}

/** A handle depends on the key, so the stash's example can only get one from a real response. */
function offerStashHandle(response: ViewerResponse): ViewerResponse {
  const handle = STASH_HANDLE.exec(String(response.text))?.[0]
  if (handle && response.url.includes('/v1/compress')) {
    viewer.specActions.changeParam(['/v1/stash/{handle}', 'get'], 'handle', 'path', handle)
  }
  return response
}
