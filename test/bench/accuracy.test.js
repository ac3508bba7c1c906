import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { customers } from '../../bench/data.mjs'
import { questionsAbout } from '../../bench/questions.mjs'
import { startMock } from '../../scripts/mock-server.mjs'
import { folderWith } from '../support/command'

test('the accuracy measure asks an endpoint, and marks only its right answers', async () => {
  const data = { people: customers(12) }
  const questions = questionsAbout(data, { count: 9, kinds: ['look-up', 'count', 'comparison'] })
  const mock = await startMock(({ bytes }, response) => {
    // This model cannot count in packed data.
    const isPacked = bytes.includes('_packed') || bytes.includes('people[12]')
    const answers = questions.map(({ kind, answer }, index) => [
      index + 1,
      isPacked && kind === 'count' ? -1 : answer,
    ])
    const content = `Here they are: ${JSON.stringify(Object.fromEntries(answers))}`
    response.end(JSON.stringify({ choices: [{ message: { content } }] }))
  })
  onTestFinished(mock.stop)
  const folder = folderWith({ 'people.json': JSON.stringify(data) })
  const args = ['bench/accuracy.mjs', folder, '--url', mock.url, '--model', 'm']
  const { stdout } = await promisify(execFile)(process.execPath, args)
  expect(stdout).toMatch(/\| json \|.*9 of 9 \(100.0%\)/)
  expect(stdout).toMatch(/\| tables \|.* 0 of 3 .*6 of 9/)
})
