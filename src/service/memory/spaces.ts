import { hasRight } from '../request/access'
import type { ApiKey } from '../settings/settings'
import { type Bucket, listFolders } from './storage/bucket'
import { isSpaceName } from './storage/layout'

/** The spaces that hold a document and that the key may read, by name. */
export async function listSpaces(
  bucket: Bucket,
  key: ApiKey,
): Promise<{ spaces: { name: string }[] }> {
  const names: string[] = []
  for await (const folder of listFolders(bucket, { prefix: '', delimiter: '/' })) {
    const name = folder.slice(0, -1)
    if (isSpaceName(name) && hasRight(key, name, 'read')) {
      names.push(name)
    }
  }
  return { spaces: names.sort().map((name) => ({ name })) }
}
