import { expect, test } from 'vitest'
import { Previews } from '../../../src/surfaces/tui/previews.ts'
import { initialState } from '../../../src/surfaces/tui/state.ts'
import { update, withListing } from '../../../src/surfaces/tui/update.ts'

const rows = ['a', 'b', 'c'].map((id) => ({ client: 'claude', id, cwd: null, concerns: [], snippet: null }))

/** Each read waits until it is answered. */
function picker() {
  const made = { state: withListing(initialState({ width: 80, height: 24 }), { rows, needles: [] }), reads: [] }
  const show = ({ session: { id } }) =>
    new Promise((resolve) => {
      made.reads.push({ id, answer: (text) => resolve({ conversation: { messages: [{ kind: 'prompt', text }] } }) })
    })
  made.previews = new Previews({
    sessions: { show },
    state: () => made.state,
    show: (state) => Object.assign(made, { state }),
  })
  made.press = (name) => {
    ;[made.state] = update(made.state, { type: 'key', name })
    return made.previews.follow()
  }
  return made
}

test('rows that are passed during a read are never read, and a late answer is not shown for another row', async () => {
  const made = picker()
  const following = [made.previews.follow(), made.press('down'), made.press('down')]
  made.reads[0].answer('of a')
  await expect.poll(() => made.reads.map(({ id }) => id), { timeout: 30_000 }).toEqual(['a', 'c'])
  expect(made.state.preview?.messages ?? []).toEqual([])
  made.reads[1].answer('of c')
  await Promise.all(following)
  expect(made.state.preview).toMatchObject({ row: { id: 'c' }, messages: [{ text: 'of c' }] })
})

test('a session is read again only when its own record has changed', async () => {
  const made = picker()
  const after = async (changed, text) => {
    made.previews.onUpdate({ changed, reset: false })
    const following = made.previews.follow()
    made.reads.at(-1).answer(text)
    await following
    return made.state.preview.messages[0].text
  }
  expect([await after([], 'one'), await after([rows[1]], 'two'), await after([rows[0]], 'three')]).toEqual([
    'one',
    'one',
    'three',
  ])
  expect(made.reads).toHaveLength(2)
})
