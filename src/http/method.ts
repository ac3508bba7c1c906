/** Whether a request with this method only reads its resource. */
export function isReadMethod(method: string): boolean {
  return method === 'GET' || method === 'HEAD'
}
