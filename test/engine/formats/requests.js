import { post } from '../../support/worker-client'

/**
 * Has the Worker read `body` as the format `from`, or detect the format if that is empty, and
 * answer in JSON.
 */
export function read(from, body, moreQuery = '') {
  const label = from ? `&from=${from}` : ''
  return post(`/v1/encode?format=json${label}${moreQuery}`, body)
}

/** Has the Worker write a value in a format. */
export function write(format, value) {
  return post(`/v1/encode?format=${format}`, JSON.stringify(value))
}
