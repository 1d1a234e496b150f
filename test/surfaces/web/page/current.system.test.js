// Every view follows the record, whichever repository a session is in, and says when it cannot.
import { randomUUID } from 'node:crypto'
import { appendFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createRepository, eventually } from '../../../support/board.js'
import { withBrowser } from '../../../support/browser.js'
import { CWD, typed } from '../../../support/claude.js'
import { agentIn } from '../../../support/claude-agent.js'
import { startDaemon } from '../../../support/daemon.js'
import { addClaude, claudeText, idOf, jsonLines, transcriptOf } from '../../../support/sessions.js'

const open = withBrowser()

/** The daemon serves `blog`, and the sessions are elsewhere. */
async function serve(prepare) {
  const { sandbox, root } = createRepository(undefined, undefined, 'blog')
  const made = prepare(sandbox, root)
  const daemon = await startDaemon(sandbox, root)
  return { sandbox, root, daemon, made, at: (query, options) => open(`${daemon.url}&${query}`, options) }
}

function say({ id, path }, text) {
  appendFileSync(path, jsonLines([typed(text, { at: Date.now(), sessionId: id, cwd: CWD, uuid: randomUUID() })]))
}

test('an ended session that grows is followed in its conversation, though the list lacks it, and in its review', async () => {
  const { made, at } = await serve((sandbox) => addClaude(sandbox, { prompt: 'Fix the rounding' }))
  const reader = await at(`view=sessions&client=codex&session=claude/${made.id}`)
  const review = await at(`view=review&session=claude/${made.id}`)
  await reader.text('.conversation').toContain('Fix the rounding')
  await review.text('.review').toContain('Fix the rounding')
  say(made, 'And the totals too')
  await reader.text('.conversation').toContain('And the totals too')
  await review.text('.review').toContain('And the totals too')
})

test('a search finds what a working session goes on to do', async () => {
  const { made, at } = await serve((sandbox) => agentIn(sandbox, 'shop'))
  const { text, texts } = await at('view=sessions&q=zeppelin')
  await text('.results').toContain('No session matches')
  made.run('make zeppelin')
  await texts('.result strong').toEqual(['Work on shop'])
})

test('a deleted transcript is marked in every view, and a forgotten session leaves them', async () => {
  const session = { prompt: 'Fix the rounding', at: Date.now() }
  const { made, sandbox, at } = await serve((sandbox) => addClaude(sandbox, session))
  const list = await at(`view=sessions&session=claude/${made.id}`)
  const review = await at(`view=review&session=claude/${made.id}`)
  const cards = await at('view=cards')
  await list.text('.conversation').toContain('--resume')
  await cards.text('article').toContain('--resume')

  rmSync(made.path)
  await list.text('.conversation').not.toContain('--resume')
  await list.texts('.result .gone').toEqual(['transcript gone'])
  await review.text('.review').toMatch(/transcript gone.*cannot be resumed/s)
  await cards.text('article').toMatch(/transcript gone.*cannot be resumed/s)
  await cards.text('article').not.toContain('--resume')

  sandbox.run('forget', made.id, '--yes')
  for (const { text } of [list, review, cards]) await text('main').not.toContain('Fix the rounding')
  await list.text('.conversation').toContain('no such session')
})

test("an open session's deleted transcript is marked in Now and among the reviews", async () => {
  const { made, sandbox, at } = await serve((sandbox) => agentIn(sandbox, 'shop'))
  made.finish()
  const [now, reviews] = [await at('view=now'), await at('view=review')]
  await reviews.texts('.queue .result').toHaveLength(1)
  rmSync(join(sandbox.home, transcriptOf(made.id)))
  await now.texts('.open-session .gone').toEqual(['transcript gone'])
  expect(await now.page.getAttribute('.gone', 'title')).toContain('once it is closed')
  await reviews.texts('.queue .gone').toEqual(['transcript gone'])
})

test("the board marks a run and a component's builder whose transcript is gone", async () => {
  const { made, at } = await serve((sandbox, cwd) =>
    addClaude(sandbox, { cwd, at: Date.now(), file: join(cwd, 'src/pay/card.ts') }),
  )
  const { text, texts } = await at('component=pay')
  await text('.builders').toContain('--resume')
  rmSync(made.path)
  await texts('.builders .gone, .run .gone').toEqual(['transcript gone', 'transcript gone'])
  await text('.builders').not.toContain('--resume')
})

test("another session's change does not read the conversation again", async () => {
  const { made, sandbox, at } = await serve((sandbox) => addClaude(sandbox, { prompt: 'Fix the rounding' }))
  const { page, text, texts } = await at(`view=sessions&session=claude/${made.id}`)
  await text('.conversation').toContain('Fix the rounding')
  const asked = []
  page.on('request', (request) => asked.push(new URL(request.url()).pathname))
  addClaude(sandbox, { prompt: 'Add a feed', at: Date.now() })
  await texts('.result strong').toEqual(['Add a feed', 'Fix the rounding'])
  expect(asked.filter((path) => path.includes(made.id))).toEqual([])
})

test('a read that fails leaves the view on show, says so, and is tried again', async () => {
  const { sandbox, at } = await serve((sandbox) => addClaude(sandbox, { prompt: 'Fix the rounding' }))
  const { page, text, texts } = await at('view=cards')
  await texts('article strong').toEqual(['Fix the rounding'])
  await page.route('**/cards', (route) => route.fulfill({ status: 500, json: { error: 'the disk is full' } }))
  addClaude(sandbox, { prompt: 'Add a feed', cwd: '/home/dev/code/feed', at: Date.now() })
  await text('[role=alert]').toMatch(/the disk is full.*out of date/)
  await texts('article strong').toEqual(['Fix the rounding'])
  await page.unroute('**/cards')
  await texts('article strong').toContain('Add a feed')
  await texts('[role=alert]').toEqual([])
})

test('what changed while perch was down shows when it is back, and after a new login', async () => {
  const { made, sandbox, root, daemon, at } = await serve((sandbox) => addClaude(sandbox, { prompt: 'Fix it' }))
  const { page, text, texts } = await at(`view=sessions&client=claude&session=claude/${made.id}`)
  const restart = () => startDaemon(sandbox, root, '--port', new URL(daemon.url).port)
  await text('.conversation').toContain('Fix it')
  await daemon.stop()
  await text('[role=alert]').toContain('out of date')
  say(made, 'Said meanwhile')
  addClaude(sandbox, { prompt: 'Begun meanwhile' })
  const second = await restart()
  await text('.conversation').toContain('Said meanwhile')
  await texts('.result strong').toContain('Begun meanwhile')
  await texts('[role=alert]').toEqual([])

  await second.stop()
  rmSync(join(sandbox.env.PERCH_HOME, 'token'))
  const { token } = await restart()
  await text('[role=alert]').toContain('needs its token')
  say(made, 'Said while locked')
  // As logging in in another tab does.
  await page.evaluate((token) => localStorage.setItem('perch-token', token), token)
  await text('.conversation').toContain('Said while locked')
})

test('the page says that a large index is running, and fills in when it ends', async () => {
  const answer = 'lorem ipsum dolor sit amet '.repeat(30_000)
  const { sandbox, at } = await serve((sandbox) => addClaude(sandbox))
  const { page, text } = await at('view=sessions')
  await text('.found').toBe('1 session')
  await page.evaluate(() => {
    const note = () => {
      window.notices = `${window.notices} ${document.querySelector('.notice')?.textContent}`
    }
    new MutationObserver(note).observe(document.body, { childList: true, subtree: true })
  })
  // They arrive together, or each would be a small read.
  for (let count = 100; count < 112; count++) {
    sandbox.write(`copied/${idOf(count)}.jsonl`, claudeText({ id: idOf(count), answer }))
  }
  renameSync(join(sandbox.home, 'copied'), join(sandbox.home, '.claude/projects/-home-dev-code-copied'))
  await text('.found').toBe('13 sessions')
  await eventually(() => page.evaluate(() => window.notices)).toContain('still reading')
  await text('.notice').toBe('')
})
