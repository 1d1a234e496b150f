// A session that goes on under another id is one session.
import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { AT, CWD, call, reply, result, typed } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'

const [A, B, C] = ['a', 'b', 'c'].map((letter) => `${letter.repeat(8)}-0000-4000-8000-000000000001`)
const FOLDER = '.claude/projects/-home-dev-code-shop'
const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')
const at = (seconds) => ({ at: AT + seconds * 1000 })
const handOver = (to) => ({
  type: 'continued-in',
  continuedInSessionId: to,
  timestamp: new Date(AT + 9e4).toISOString(),
})
const EARLY = [typed('Plant the quince', at(0)), reply('Planted.', 'end_turn', at(1))]
const SHARED = [typed('Prune the medlar', at(10)), call('t1', 'Bash', { command: 'make prune' }, at(11))]
const ids = (sessions) => sessions.map(({ id }) => id)

function handedOver() {
  const sandbox = createSandbox()
  const earlier = sandbox.write(`${FOLDER}/${A}.jsonl`, lines([...EARLY, ...SHARED, handOver(B)]))
  sandbox.write(
    `${FOLDER}/${A}/subagents/agent-a1.jsonl`,
    lines([
      typed('Survey the orchard', at(2)),
      call('w', 'Write', { file_path: `${CWD}/orchard.md` }, at(3)),
      result('w', 'ok'),
      reply('The sloe is ripe.', 'end_turn', at(4)),
    ]),
  )
  // As after a compaction, the copy lacks the beginning.
  const copy = () => sandbox.write(`${FOLDER}/${B}.jsonl`, lines([...SHARED, reply('Pruned.', 'end_turn', at(20))]))
  return { sandbox, earlier, copy }
}

test.each(['at once', 'later'])('the copy, read %s, is listed with all that the earlier session had', (when) => {
  const { sandbox, earlier, copy } = handedOver()
  if (when === 'later') expect(ids(sandbox.json('find'))).toEqual([A])
  const source = copy()
  for (const isGone of [false, true]) {
    if (isGone) rmSync(earlier)
    expect(sandbox.json('find')).toMatchObject([{ id: B, title: 'Plant the quince', detail: 'completed', source }])
    for (const query of [['quince'], ['sloe'], ['--file', 'orchard.md']]) {
      expect(ids(sandbox.json('find', ...query))).toEqual([B])
    }
    expect(sandbox.json('show', 'aaaaaaaa')).toMatchObject({
      id: B,
      prompts: ['Plant the quince', 'Prune the medlar'],
      filesWritten: [`${CWD}/orchard.md`],
    })
  }
})

test('the earlier file is no stand-in for a copy that is deleted', () => {
  const { sandbox, copy } = handedOver()
  const source = copy()
  sandbox.run('index')
  rmSync(source)
  expect(sandbox.json('find')).toMatchObject([{ id: B, source, sourceGone: true, resume: null }])
})

test('a chain ends in its last session, and a loop hides none', () => {
  const { sandbox, copy } = handedOver()
  sandbox.append(copy(), lines([handOver(C)]))
  const last = sandbox.write(`${FOLDER}/${C}.jsonl`, lines([typed('Pick the plums', at(30))]))
  expect(ids(sandbox.json('find'))).toEqual([C])
  expect(ids(sandbox.json('find', 'quince'))).toEqual([C])
  sandbox.append(last, lines([handOver(A)]))
  expect(ids(sandbox.json('find')).sort()).toEqual([A, B, C])
})

test('an earlier session that is typed into again is listed again', () => {
  const { sandbox, earlier, copy } = handedOver()
  copy()
  expect(ids(sandbox.json('find'))).toEqual([B])
  sandbox.append(earlier, lines([typed('Graft the pear', at(100))]))
  expect(ids(sandbox.json('find'))).toEqual([A, B])
  expect(ids(sandbox.json('find', 'quince'))).toEqual([A])
  expect(sandbox.json('show', B).prompts).toEqual(['Prune the medlar'])
})

test('forgetting the session forgets it under both ids, until that is undone', () => {
  const { sandbox, copy } = handedOver()
  copy()
  expect(sandbox.run('forget', B, '--yes').status).toBe(0)
  expect(sandbox.json('find')).toEqual([])
  expect(sandbox.open().store.value('SELECT count(*) FROM chunks')).toBe(0)
  expect(sandbox.run('forget', '--undo', B).status).toBe(0)
  expect(ids(sandbox.json('find', 'quince'))).toEqual([B])
})
