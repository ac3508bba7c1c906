/** Removes each of the named headers. */
export function deleteHeaders(headers: Headers, names: string[]): void {
  for (const name of names) {
    headers.delete(name)
  }
}

/** Sets each of the given headers. */
export function setHeaders(headers: Headers, values: Record<string, string>): void {
  for (const [name, value] of Object.entries(values)) {
    headers.set(name, value)
  }
}

/** Adds a name to `Vary`, unless the header covers it already. */
export function addVary(headers: Headers, name: string): void {
  const varied = (headers.get('vary') ?? '').toLowerCase().split(/\s*,\s*/)
  if (!varied.includes(name.toLowerCase()) && !varied.includes('*')) {
    headers.append('vary', name)
  }
}

/** Whether a request or response asks intermediaries to leave its content alone. */
export function forbidsTransform(headers: Headers): boolean {
  return /\bno-transform\b/i.test(headers.get('cache-control') ?? '')
}
