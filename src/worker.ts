import { primePipeline } from './engine/pipeline/primer'
import { app } from './service/app'

export { SearchIndex } from './service/memory/search/durable-index'
export { DocumentWriter } from './service/memory/storage/durable-writer'
export { UsageLedger } from './service/usage/durable-ledger'

const fetch: typeof app.fetch = (...request) => {
  // Not at start-up, where a Worker may not make the random numbers that reading JSON needs.
  primePipeline()
  return app.fetch(...request)
}

export default { fetch }
