// How often the built perch puts a right session first, and among the first five. docs/figures.md has the method.
// `--list` also prints each question that was not answered first.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { withDaemon } from '../lib/daemon.mjs'
import { writeInto } from '../lib/public-sessions.mjs'
import { formatTable } from '../lib/rows.mjs'
import { openWorkspace } from '../lib/workspace.mjs'
import { codingHistory } from './coding.mjs'
import { locomoHistories } from './locomo.mjs'

const USAGE = `usage: node bench/ranking/run.mjs [--list] CLONE...
       node bench/ranking/run.mjs [--list] --locomo PATH [--dialogues 26,30,41,42]`
const OPTIONS = {
  list: { type: 'boolean' },
  locomo: { type: 'string' },
  dialogues: { type: 'string', default: '26,30,41,42' },
}

// Ctrl-C must not skip the stopping of the daemon, or the removal of the folders.
const interrupt = new AbortController()
process.on('SIGINT', () => interrupt.abort())

try {
  const { values, positionals: clones } = parseArgs({ options: OPTIONS, allowPositionals: true })
  if (Boolean(values.locomo) === clones.length > 0) throw new Error('Give either clones or --locomo.')
  const histories = values.locomo
    ? locomoHistories(values.locomo, values.dialogues.split(','))
    : [codingHistory(clones)]
  const answers = []
  for (const history of histories) answers.push(...(await evaluate(history)))
  if (answers.length === 0) throw new Error('No question is about these sessions.')
  if (values.list) listMisses(answers)
  console.log(summarize(answers))
} catch (error) {
  console.error(`${error.message}\n${USAGE}`)
  process.exitCode = 2
}

async function evaluate({ questions, write }) {
  const history = mkdtempSync(join(tmpdir(), 'perch-ranking-'))
  let workspace
  try {
    write(history)
    writeInto(history, 'truth.json', JSON.stringify(questions))
    workspace = openWorkspace(history)
    return await withDaemon(workspace, (_pid, board) => askAll(workspace, board))
  } finally {
    workspace?.remove()
    rmSync(history, { recursive: true })
  }
}

/** `place` is that of the first right session among five, from 1, or 0 if there is none. */
async function askAll({ truth: questions, perchJson }, board) {
  const headers = { authorization: `Bearer ${board.searchParams.get('token')}` }
  const known = new Set(perchJson('find', '--limit', '100000').map(({ id }) => id))
  const answerable = questions.filter(({ ids }) => ids.some((id) => known.has(id)))
  const left = questions.length - answerable.length
  console.error(`${known.size} sessions, ${answerable.length} questions; ${left} more name none of the sessions`)

  const answers = []
  for (const question of answerable) {
    const address = `${board.origin}/sessions?${new URLSearchParams({ q: question.query, limit: 5 })}`
    const response = await fetch(address, { headers, signal: interrupt.signal })
    if (!response.ok) throw new Error(`${question.query}: ${response.status} ${await response.text()}`)
    const found = (await response.json()).map(({ id }) => id)
    answers.push({ ...question, found, place: found.findIndex((id) => question.ids.includes(id)) + 1 })
  }
  return answers
}

function listMisses(answers) {
  for (const { place, set, kind, query, ids, found } of answers) {
    if (place !== 1)
      console.log(`${place || '-'} ${set}, ${kind}: ${query} | is ${ids[0]} | said ${found[0] ?? 'none'}`)
  }
}

function summarize(answers) {
  const row = (name, group) => {
    const share = (test) => `${((100 * group.filter(test).length) / group.length).toFixed(1)}%`
    const nothing = group.filter(({ found }) => found.length === 0).length
    return [name, `${group.length}`, share(({ place }) => place === 1), share(({ place }) => place > 0), `${nothing}`]
  }
  const rowsBy = (nameOf) =>
    [...new Set(answers.map(nameOf))].sort().map((name) =>
      row(
        name,
        answers.filter((each) => nameOf(each) === name),
      ),
    )
  return formatTable(
    ['', 'questions', 'first', 'in five', 'nothing found'],
    [row('all', answers), ...rowsBy(({ set }) => set), ...rowsBy(({ kind }) => kind)],
  )
}
