import { env } from 'cloudflare:workers'

/** The real bucket, with `around(method, key, call)` in charge of each call. */
export function wrapped(around) {
  const methods = ['get', 'head', 'put', 'delete', 'list']
  return Object.fromEntries(
    methods.map((method) => [
      method,
      (...args) => around(method, args[0], () => env.MEMORY[method](...args)),
    ]),
  )
}

/** As in production, a second write to a key within a second fails. */
export function throttled() {
  const writtenAt = new Map()
  return wrapped(async (method, key, call) => {
    if (method !== 'put' && method !== 'delete') {
      return call()
    }
    if (Date.now() - (writtenAt.get(key) ?? 0) < 1000) {
      throw new Error('put: Reduce your concurrent request rate for the same object. (10058)')
    }
    writtenAt.set(key, Date.now())
    return call()
  })
}

/**
 * Call number `failing` fails, `before` or `after` it takes effect. With `crashes`, so does every
 * later call.
 */
export function faulty(failing, when, crashes) {
  let calls = 0
  const bucket = wrapped(async (_method, _key, call) => {
    const number = calls++
    if (number < failing || (number > failing && !crashes)) {
      return call()
    }
    if (when === 'after' && number === failing) {
      await (await call())?.text?.()
    }
    throw new Error(crashes ? 'The process is gone.' : 'We encountered an internal error. (10001)')
  })
  return { bucket, hasFailed: () => calls > failing }
}
