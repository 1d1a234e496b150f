import { test } from 'vitest'
import { withBrowser } from '../../support/browser.js'
import { claudeMemIn } from '../../support/claude-mem.js'
import { startDaemon } from '../../support/daemon.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'

const open = withBrowser()

test('a card gives its reason and command, and leads to the session and its recap', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { at: Date.now(), prompt: 'Fix <b>it</b>' })
  const summary = { completed: 'Rounded <i>once</i>', next_steps: 'Add a test', created_at_epoch: Date.now() }
  claudeMemIn(sandbox).session(id).summarise(summary)
  const { page, text, texts } = await open(`${(await startDaemon(sandbox)).url}&view=cards`)
  const card = '[aria-label="Worth going back to"] article'
  await text(card).toMatch(new RegExp(`Fix <b>it</b>.*Next: Add a test.*--resume '${id}'`))
  await page.click(`${card} > a`)
  await texts('.conversation .recap dd').toEqual(['Rounded <i>once</i>', 'Add a test'])
  await texts('.result .recap dt').toEqual(['finished', 'next'])
})
