import { test } from 'vitest'
import { withBrowser } from '../../support/browser.js'
import { agentIn } from '../../support/claude-agent.js'
import { startDaemon } from '../../support/daemon.js'
import { createSandbox } from '../../support/perch.js'

const open = withBrowser()

test("the board shows the cat's mood, level and day, and follows a turn", async () => {
  const sandbox = createSandbox()
  const config = { pet: { rates: { waiting: 0, working: 0, idle: 0 }, levels: [20, 100] } }
  sandbox.write('perch-data/config.json', JSON.stringify({ ...config, notifications: { desktop: false } }))
  const daemon = await startDaemon(sandbox)
  const agent = agentIn(sandbox, 'shop')
  agent.ask('make')
  const { page, text, texts } = await open(daemon.url)
  await page.getByText('Cat', { exact: true }).click()
  await text('.pet-now').toMatch(/Level 1 Grey.*Calling you.*0 energy, 20 to level 2/)
  agent.approve()
  agent.finish()
  await text('.pet-now').toMatch(/Level 2 Gold.*30 energy, 70 to level 3.*Turns today1/)
  await texts('.pet-levels li:not(.ahead)').toEqual(['1 Grey', '2 Gold'])
})
