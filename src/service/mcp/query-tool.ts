import { answerQuery, QUERY_TOOL, queryOptions } from '../../engine/tool-results/stash/query'
import { BucketStash } from '../stash/bucket-stash'
import { loadStashed } from '../stash/stash'
import { tool } from './tool'

export const toonQuery = tool({
  name: QUERY_TOOL.name,
  description: QUERY_TOOL.description,
  readOnly: true,
  input: queryOptions,
  listedInput: QUERY_TOOL.inputSchema,
  async run(options, { bucket, key }) {
    // An agent may have a key for /mcp, and call its model through a public upstream without one.
    const stores = [...new Set([key, undefined])].map((owner) => new BucketStash(bucket, owner))
    return answerQuery(await loadStashed(stores, options.handle), options)
  },
})
