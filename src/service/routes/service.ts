import * as z from 'zod'
import { version } from '../../../package.json'
import type { App } from '../request/context'
import { type Route, route } from '../request/route'
import { addExample, type Operation } from './add-examples'
import { jsonAnswer } from './content'

export const healthRoute = route(
  {
    id: 'health',
    method: 'get',
    path: '/health',
    tag: 'Service',
    summary: 'Check that the service is up and its settings are sound',
    access: 'open',
    query: {},
    responses: {
      200: jsonAnswer('It is.', z.object({ status: z.literal('ok'), version: z.string() })),
    },
  },
  (c) => c.json({ status: 'ok', version }),
)

/** Serves the OpenAPI document, which is built on the first request for it. */
export const openapiRoute: Route = (app) => {
  let description: string | undefined
  app.openAPIRegistry.registerComponent('securitySchemes', 'key', {
    type: 'apiKey',
    in: 'header',
    name: 'X-Toon-Key',
  })
  app.openAPIRegistry.registerComponent('securitySchemes', 'bearer', {
    type: 'http',
    scheme: 'bearer',
  })
  app.get('/openapi.json', (c) => {
    description ??= describeApi(app)
    return c.body(description, 200, { 'Content-Type': 'application/json' })
  })
}

/** The OpenAPI document of the app's routes, as JSON text. */
export function describeApi(app: App): string {
  const info = {
    title: 'toon-edge',
    version,
    description: "The layer between structured data and a model's context window.",
    license: { name: 'MIT', identifier: 'MIT' },
  }
  const document = app.getOpenAPI31Document({ openapi: '3.1.0', info, servers: [{ url: '/' }] })
  for (const methods of Object.values(document.paths ?? {})) {
    for (const operation of Object.values(methods)) {
      addExample(operation as Operation)
    }
  }
  return `${JSON.stringify(document, null, 2)}\n`
}
