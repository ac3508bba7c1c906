import { test } from 'vitest'
import { saveScreenshot, shows, textOf, visit } from './browser.js'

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
