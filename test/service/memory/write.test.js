import { expect, test, vi } from 'vitest'
import { withRetries } from '../../../src/service/memory/storage/bucket'
import { writeDocument, writeRequest } from '../../../src/service/memory/write'

const key = { id: 'id', name: 'agent' }
const address = { space: 'team', doc: 'secret-plan' }
const patch = { kind: 'patch', json: '[]' }
const put = { kind: 'put', text: 'a: 1' }

/** Writers whose first stub fails with these flags. */
function failingOnce(flags) {
  const submit = vi.fn().mockResolvedValue({ written: { revision: 1 } })
  const broken = { submit: () => Promise.reject(Object.assign(new Error('reset'), flags)) }
  return { getByName: vi.fn().mockReturnValueOnce(broken).mockReturnValue({ submit }) }
}

test.each([
  ['a patch with an idempotency key', writeRequest(key, patch, { idempotencyKey: 'k' })],
  ['a plain put', writeRequest(key, put)],
])('%s is retried on a new stub', async (_name, write) => {
  const result = await writeDocument(failingOnce({ retryable: true }), address, write)
  expect(result.revision).toBe(1)
})

test.each([
  ['a patch that could apply twice', writeRequest(key, patch), {}],
  ['a put whose condition it could break', writeRequest(key, put, { ifNoneMatch: '*' }), {}],
  ['a write to an overloaded object', writeRequest(key, put), { overloaded: true }],
])('%s is not retried', async (_name, write, flags) => {
  const writers = failingOnce({ retryable: true, ...flags })
  await expect(writeDocument(writers, address, write)).rejects.toMatchObject({
    code: 'storage-failed',
  })
})

test.each(['Network connection lost', 'Unspecified error (0)'])(
  'an R2 call that fails with "%s" is retried, and logged without its key',
  async (cause) => {
    const warn = vi.spyOn(console, 'warn')
    const get = vi
      .fn()
      .mockRejectedValueOnce(new Error(`get secret-plan: ${cause}`))
      .mockResolvedValue('found')
    const bucket = withRetries({ get, head: get, put: get, delete: get, list: get })
    expect(await bucket.get('team/secret-plan.toon')).toBe('found')
    expect(JSON.parse(warn.mock.lastCall[0])).toEqual({ fault: 'r2', cause, retry: true })
  },
)
