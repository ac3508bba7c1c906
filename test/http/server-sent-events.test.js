import fc from 'fast-check'
import { expect, test } from 'vitest'
import { relayEvents } from '../../src/http/server-sent-events'
import { holds } from '../support/values'

const STREAM = Buffer.from(
  ': ping\r\n\r\nid: 1\ndata:\n\nevent: m\r\nid: 2\r\ndata: é\r\ndata: x\r\n\r\ndata:keep\n\ndata: cut',
)
const WHOLE_EVENTS = ': ping\r\n\r\nid: 1\ndata:\n\nevent: m\nid: 2\ndata: ü\n\ndata:keep\n\n'

function relayed(cuts, { breaks }) {
  const ends = [0, ...cuts.toSorted((a, b) => a - b), STREAM.length]
  function* chunks() {
    yield* ends.slice(1).map((end, index) => STREAM.subarray(ends[index], end))
    if (breaks) {
      throw new Error('The connection was lost.')
    }
  }
  const events = relayEvents(ReadableStream.from(chunks()), {
    onEvent: (bytes) => (`${bytes}` === 'é\nx' ? 'ü' : undefined),
    onBreak: () => 'event: error\n\n',
  })
  return new Response(events).text()
}

test.each([
  ['events are rewritten alike, and others keep their bytes', false, 'data: cut'],
  ['a break replaces only the unfinished event', true, 'event: error\n\n'],
])('however a stream is cut into chunks, %s', async (_name, breaks, ending) => {
  await holds(
    fc.asyncProperty(fc.uniqueArray(fc.nat(STREAM.length)), async (cuts) => {
      expect(await relayed(cuts, { breaks })).toBe(WHOLE_EVENTS + ending)
    }),
  )
})
