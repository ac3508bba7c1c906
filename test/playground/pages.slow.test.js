import { execFile } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { chromium } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { startServer } from '../../scripts/server.mjs'

const SCREENSHOT_DIR = '.cache/screenshots'
const MARKUP = '<img src=x onerror=alert(1)>'

const onPath = (name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name))
const executablePath =
  process.env.CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome'].flatMap(onPath).find(existsSync)

let server
let browser
beforeAll(async () => {
  mkdirSync(SCREENSHOT_DIR, { recursive: true })
  server = await startServer()
  browser = await chromium.launch({ executablePath, args: ['--disable-quic'] })
})
afterAll(async () => {
  await browser?.close()
  await server.stop()
})

/**
 * A page that fails its test on a script error, a breach of the CSP, or a request to anywhere else.
 */
async function visit(path, options) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 860 },
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  })
  const page = await context.newPage()
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => {
    if (/Content Security Policy/.test(message.text())) {
      faults.push(message.text())
    }
  })
  page.on('request', (request) => {
    const url = request.url()
    if (!url.startsWith(server.url) && !url.startsWith('data:')) {
      faults.push(url)
    }
  })
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })
  const response = await page.goto(server.url + path)
  expect(response.headers()['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'self';/,
  )
  return page
}

const shows = (read, expected) => expect.poll(read, { timeout: 10_000 }).toMatch(expected)
const outputOf = (page) => () => page.inputValue('#output')
const textOf = (page, selector) => () => page.innerText(selector)
const saveScreenshot = (page, name) =>
  page.screenshot({ path: `${SCREENSHOT_DIR}/${name}.png`, fullPage: true })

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
