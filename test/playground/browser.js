import { existsSync, mkdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { startServer } from '../../scripts/server.mjs'

const SCREENSHOT_DIR = '.cache/screenshots'
export const MARKUP = '<img src=x onerror=alert(1)>'

const onPath = (name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name))
const executablePath =
  process.env.CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome'].flatMap(onPath).find(existsSync)

/** Set once the file's tests start. Importing this module starts a server and a browser. */
export let server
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
export async function visit(path, options, origin = server.url) {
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
    if (!url.startsWith(origin) && !url.startsWith('data:')) {
      faults.push(url)
    }
  })
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })
  const response = await page.goto(origin + path)
  expect(response.headers()['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'self';/,
  )
  return page
}

export const shows = (read, expected) => expect.poll(read, { timeout: 10_000 }).toMatch(expected)
export const textOf = (page, selector) => () => page.innerText(selector)
export const saveScreenshot = (page, name) =>
  page.screenshot({ path: `${SCREENSHOT_DIR}/${name}.png`, fullPage: true })
