import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { MARKUP, saveScreenshot, shows, textOf, visit } from './browser.js'

const outputOf = (page) => () => page.inputValue('#output')

test('it converts at once, charts the formats, and copies a curl command that gives the same answer', async () => {
  const page = await visit('/')
  await shows(textOf(page, '#saving'), /fewer than minified JSON/)
  expect(await page.locator('.bar').count()).toBeGreaterThan(5)
  await saveScreenshot(page, 'playground')

  await page.getByLabel('title').focus()
  await page.keyboard.press('Space')
  await page.getByLabel('Token budget').fill('50')
  await shows(outputOf(page), /_omitted/)
  await page.getByRole('button', { name: 'Copy curl' }).press('Enter')
  await shows(textOf(page, '#copy'), /Copied/)
  const command = await page.evaluate(() => navigator.clipboard.readText())
  expect(command).toContain('fields=tickets.title')
  expect((await promisify(execFile)('sh', ['-c', command])).stdout).toBe(
    await page.inputValue('#output'),
  )
})

test("a loss is shown as one, a file keeps its encoding, and users' text stays text", async () => {
  const page = await visit('/')

  await page.selectOption('#pack', 'off')
  await shows(textOf(page, '#saving'), /more than minified JSON/)
  await page.setInputFiles('#file', {
    name: 'a.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from(`\uFEFF${MARKUP};n\né;1\n`, 'utf16le'),
  })
  await shows(outputOf(page), /é,1/)
  expect(await page.innerText('#outline')).toContain(MARKUP)
  expect(await page.locator('img').count()).toBe(0)
})

test('a field with a comma can be picked, and stays so while the text is broken', async () => {
  const page = await visit('/')
  const text = '[{"name":"a","Price, USD":1}]'
  await page.fill('#input', text)
  await page.getByLabel('Price, USD').check()
  await page.fill('#input', text.slice(0, -1))
  await shows(textOf(page, '#saving'), /Line 1/)
  await page.fill('#input', text.replace('1', '2'))
  await shows(outputOf(page), /^\[1\]\{"Price, USD"\}:\n {2}2$/)
})

test('a dropped file is read by its extension, and text that replaces it is not', async () => {
  const page = await visit('/')
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer()
    transfer.items.add(new File(['ports: [80, 443]\n'], 'app.yml'))
    return transfer
  })
  await page.dispatchEvent('#drop', 'drop', { dataTransfer })
  await shows(outputOf(page), /80,443/)
  await page.fill('#input', 'a,b\n1,2\n3,4')
  await shows(outputOf(page), /\{a,b\}/)
})

test('broken TOON shows its faults by line and its repair, in the dark and on a phone', async () => {
  const page = await visit('/', { colorScheme: 'dark', viewport: { width: 375, height: 740 } })
  await page.selectOption('#sample', 'Broken TOON')
  await shows(textOf(page, '#diff'), /\+tags\[2\]:/)
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375)
  await saveScreenshot(page, 'phone')
  await page.getByRole('button', { name: 'Line 4' }).click()
  expect(
    await page.$eval('#input', (input) =>
      input.value.slice(input.selectionStart, input.selectionEnd),
    ),
  ).toBe('steps[N]:')
  await page.getByRole('button', { name: 'Use the repaired text' }).click()
  await shows(outputOf(page), /note: ship on Friday/)
})
