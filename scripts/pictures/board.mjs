// npm run picture:board: takes docs/images/now.png, board.png and review.png from `perch demo`.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { bundle } from '../lib/checkout.mjs'
import { launchChromium } from '../lib/chromium.mjs'
import { buildInFreshHome, imagePath } from './setting.mjs'

const home = buildInFreshHome()
const browser = await launchChromium(home)
const demo = spawn(process.execPath, [bundle, 'demo'], {
  env: { HOME: home, PATH: process.env.PATH },
  stdio: ['ignore', 'pipe', 'inherit'],
})
try {
  const [address] = String(await once(demo.stdout, 'data')).match(/http\S+/)
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 })
  await page.emulateMedia({ reducedMotion: 'reduce' })
  await page.goto(`${address}&view=board`)
  await page.locator('.tool.current', { hasText: 'npm test -- checkout' }).waitFor()
  await page.screenshot({ path: imagePath('board.png') })
  await page.getByRole('link', { name: /^Now/ }).click()
  await page.locator('.open-session').nth(9).waitFor()
  await page.mouse.move(0, 0)
  await page.screenshot({ path: imagePath('now.png') })
  await page.locator('.open-session', { hasText: 'covers load slowly' }).getByRole('link', { name: 'Review' }).click()
  await page.locator('.diff').first().waitFor()
  await page.screenshot({ path: imagePath('review.png') })
} finally {
  demo.kill()
  await browser.close()
}
