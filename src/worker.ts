import { app } from './service/app'

export { SearchIndex } from './service/memory/search/durable-index'
export { DocumentWriter } from './service/memory/storage/durable-writer'
export { UsageLedger } from './service/usage/durable-ledger'

export default { fetch: app.fetch }
