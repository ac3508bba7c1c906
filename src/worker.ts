import { app } from './app'

export { DocumentWriter } from './memory/durable-writer'

export default { fetch: app.fetch }
