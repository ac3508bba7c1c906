import { app } from './service/app'

export { DocumentWriter } from './service/memory/storage/durable-writer'

export default { fetch: app.fetch }
