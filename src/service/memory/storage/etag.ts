const HASH_LENGTH = 12

/** A version, such as `3-9f86d081884c`: the revision number and the start of the text's hash. */
export function versionOf(revision: number, textEtag: string): string {
  return `${revision}-${textEtag.slice(0, HASH_LENGTH)}`
}

/** The ETag header for a version, or for one variant (a slice or format) of it. */
export function etagOf(version: string, variant?: string): string {
  return `"${variant ? `${version}-${variant}` : version}"`
}

/** The tags in a condition, without their quotes and weakness. */
export function tagsIn(condition: string): string[] {
  return condition.split(',').map((tag) => tag.trim().replace(/^W\//, '').replaceAll('"', ''))
}

/** Whether a condition names this version, by any ETag that a read of it gave. */
export function matchesVersion(condition: string, version: string | undefined): boolean {
  return (
    version !== undefined &&
    tagsIn(condition).some((tag) => tag === '*' || tag === version || tag.startsWith(`${version}-`))
  )
}
