import { readdirSync, readFileSync } from 'node:fs'
import { test } from 'vitest'
import { MARKUP, saveScreenshot, server, shows, textOf, visit } from './browser.js'

test('with a key it browses a space: a lens, the history and the audit', async () => {
  const put = (name, body) =>
    fetch(`${server.url}/v1/memory/team/docs/${name}`, {
      method: 'PUT',
      body,
      headers: { 'x-toon-key': server.key },
    })
  for (const file of readdirSync('examples/team')) {
    await put(file.replace('.toon', ''), readFileSync(`examples/team/${file}`))
  }
  await put(
    'registry',
    readFileSync('examples/team/registry.toon', 'utf8').replace('Shows dashboards', MARKUP),
  )

  const page = await visit('/#memory')
  await page.getByRole('button', { name: 'Open' }).click()
  await shows(textOf(page, '#memory-status'), /needs a key/)
  await page.getByLabel('API key').fill(server.key)
  await page.getByLabel('Name', { exact: true }).press('Enter')
  await page.getByRole('button', { name: 'registry' }).click()
  await page.getByRole('button', { name: 'Lens: backup' }).click()
  await page.getByRole('button', { name: 'Changes' }).click()
  await shows(textOf(page, '#document'), /fewer than the whole document[\s\S]*\[5\]/)
  await shows(textOf(page, '#history'), MARKUP)
  await shows(textOf(page, '#audit'), /journal#entries\s+journal/)
  await saveScreenshot(page, 'memory')
})

test('the reference page sends its example as it stands, and filters and fields as the API spells them', async () => {
  const page = await visit('/docs')
  const execute = async (expected) => {
    await page.getByRole('button', { name: 'Execute' }).click()
    await shows(textOf(page, '.live-responses-table'), expected)
  }
  await page.getByText('Convert data to TOON').click()
  await page.getByRole('button', { name: 'Try it out' }).click()
  await execute(/orders\[2\]\{id,status\}:/)

  const option = (name) => page.locator(`[data-param-name="${name}"]`)
  await option('path').locator('input').fill('orders')
  await option('where').locator('textarea').fill('{"where.status":"open"}')
  for (const name of ['status', 'id']) {
    await option('fields').getByRole('button', { name: 'Add' }).click()
    await option('fields').locator('input').last().fill(name)
    // The viewer takes a value only after a pause in typing.
    await page.waitForTimeout(500)
  }
  await execute(/\[1\]\{status,id\}:/)
  await saveScreenshot(page, 'reference')
})
