import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { chatName } from '../../../src/clients/cursor/chats.ts'
import { transcript } from '../../../src/clients/cursor/transcript.ts'
import { spoolHook } from '../../support/hooks.js'
import { sandboxWith } from '../../support/inputs.js'
import { sampled } from '../../support/sample-home.js'
import { runSql } from '../../support/samples.js'
import { jsonLines } from '../../support/sessions.js'

const CWD = '/home/dev/code/shop'
const FOLDER = '.cursor/projects/shop/agent-transcripts'
const STAMP = '<timestamp>Monday, Mar 2, 2026, 9:05 AM (UTC+1)</timestamp>'
const BUILD = 'Implement the plan as specified, it is attached for your reference. Do NOT edit the plan file itself.'
const FOLLOW_UP = 'Briefly inform the user about the task result and perform any follow-up actions (if needed).'

const query = (text) => `<user_query>\n${text}\n</user_query>`
const user = (text) => ({ role: 'user', message: { content: [{ type: 'text', text }] } })
const call = (name, input) => ({ role: 'assistant', message: { content: [{ type: 'tool_use', name, input }] } })
const found = (home, word) => home.json('find', word).map(({ id }) => id)

async function chatOf(...rows) {
  const home = sampled('cursor')
  home.write(`${FOLDER}/chat/chat.jsonl`, jsonLines(rows))
  return (await home.sessions()).chat
}

/** `archived` went into a summary. */
function writeStore(home, folder, messages, { archived = [], ...header } = {}) {
  const blobs = new Map()
  const put = (bytes) => {
    const id = createHash('sha256').update(bytes).digest('hex')
    blobs.set(id, bytes)
    return id
  }
  const listed = (some) => some.map((message) => `0a20${put(Buffer.from(JSON.stringify(message)))}`).join('')
  // A number of two bytes lies between the messages and the archive.
  const root = put(Buffer.from(`${listed(messages)}50ac026a20${put(Buffer.from(listed(archived), 'hex'))}`, 'hex'))
  const meta = Buffer.from(JSON.stringify({ latestRootBlobId: root, createdAt: 1772438700000, ...header }))
  runSql(
    home.write(`.cursor/${folder}/store.db`, ''),
    `create table meta (key text primary key, value text); create table blobs (id text primary key, data blob);
    insert into meta values ('0', '${meta.toString('hex')}');
    insert into blobs values ${[...blobs].map(([id, bytes]) => `('${id}', x'${bytes.toString('hex')}')`)}`,
  )
}

const stored = (toolCallId, toolName, args, result) => [
  { role: 'assistant', content: [{ type: 'tool-call', toolCallId, toolName, args }] },
  { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, result }] },
]
const ANSWERED = stored(
  'q',
  'AskQuestion',
  {},
  'User questions responses:\nQuestion a: Selected option(s) x, y\nQuestion b: Selected option(s) x, freeform: only quince\nQuestion c: No answer provided\nQuestion d: two\nlines',
)

test('the output in a store is searched, though a transcript has the conversation', () => {
  const home = sampled('cursor')
  home.write(`${FOLDER}/chat/chat.jsonl`, jsonLines([user(query('look'))]))
  writeStore(home, 'chats/shop/chat', [{ role: 'user', content: query('look') }, ...stored('a', 'Read', {}, 'walrus')])
  expect(home.json('find', '--output', 'walrus')).toMatchObject([{ id: 'chat', snippet: 'walrus' }])
})

test('a chat with no workspace is listed', () => {
  expect(sandboxWith('cursor-no-workspace').json('find')).toMatchObject([{ title: 'Explain closures', resume: null }])
})

test('a prompt is its query alone, and has its time, whatever comes before it', async () => {
  const { prompts, startedAt } = await chatOf(
    user(
      '<agent_transcripts>\nPast chats\n</agent_transcripts>\n\n<mcp_instructions description="x">\nUse\n</mcp_instructions>',
    ),
    user(`[Image]\n<image_files>\n1. /a.png\n</image_files>\n${STAMP}\n${query('Like this')}`),
    user(
      `<attached_files>\n${query('quoted in a file')}\n</attached_files>\n<new_block>x</new_block>\n${query('Fix it')}`,
    ),
    user(query('What is <user_query>a</user_query> for?')),
    user('<div>centre me</div>'),
    user('Why <user_query>this</user_query>'),
  )
  expect(prompts).toEqual([
    'Like this',
    'Fix it',
    'What is <user_query>a</user_query> for?',
    '<div>centre me</div>',
    'Why <user_query>this</user_query>',
  ])
  expect(startedAt).toBe(Date.parse('2026-03-02T08:05:00Z'))
})

test("the client's own queries are no prompts, and a plan that is built in a new chat names it", async () => {
  const chat = await chatOf(user(query(`Split the basket\n\n${BUILD}\n\nMore.`)), user(query(FOLLOW_UP)))
  expect(chat).toMatchObject({ title: 'Split the basket', prompts: [] })
})

test('nor are they prompts when a hook tells of them', async () => {
  const home = sampled('cursor')
  for (const [at, prompt] of ['Begin', FOLLOW_UP].entries()) {
    const payload = { conversation_id: 'new', hook_event_name: 'beforeSubmitPrompt', prompt }
    spoolHook(home, payload, { client: 'cursor', pid: 40, at: Date.now() - 9000 + at * 5000 })
  }
  expect((await home.sessions()).new.prompts).toEqual(['Begin'])
})

test.each([
  ['home-dev-my-app', '/home/dev/my.app/src/a.ts', '/home/dev/my.app'],
  ['c-Users-dev-shop', 'c:\\Users\\dev\\shop\\a.ts', 'c:\\Users\\dev\\shop'],
  ['home-dev-shop', '/home/dev/shopping/a.ts', null],
])('the folder of the project %s is told by a path that fits its name', async (project, path, cwd) => {
  const home = sampled('cursor')
  const rows = [user(query('Go')), call('Read', { path: '/etc/hosts' }), call('Read', { path })]
  home.write(`.cursor/projects/${project}/agent-transcripts/chat.jsonl`, jsonLines(rows))
  expect((await home.sessions()).chat.cwd).toBe(cwd)
})

test('patches, notebooks and older tools write files, and the task list is followed', async () => {
  const todo = (id, status) => ({ id, content: `Task ${id}`, status })
  const { filesWritten, todos } = await chatOf(
    user(query('Go')),
    call(
      'ApplyPatch',
      '*** Begin Patch\n*** Add File: /a\n+*** Add File: /no\n*** Update File: /old\n*** Move to: /b\n',
    ),
    call('MultiStrReplace', { file_path: '/c' }),
    call('EditNotebook', { target_notebook: '/d' }),
    call('Read', { path: '/no' }),
    call('TodoWrite', { merge: false, todos: ['1', '2', '3'].map((id) => todo(id, 'pending')) }),
    call('TodoWrite', { merge: true, todos: [{ id: '1', status: 'completed' }, todo('3', 'cancelled')] }),
  )
  expect(filesWritten.sort()).toEqual(['/a', '/b', '/c', '/d'])
  expect(todos).toMatchObject([todo('1', 'completed'), todo('2', 'pending')])
})

test('a transcript in the older text form is read, unless the chat has a newer one', async () => {
  const home = sampled('cursor')
  const text = [
    `user:\n${query('Explain\n\nassistant:\nquoted')}`,
    'assistant:\n<think>\nHidden\n</think>\nWriting.\n[Tool call] write\n  contents: a:\n  path: no\n  file_path: /a.yml',
    '[Tool result] write',
    'assistant:\n[Tool call] ApplyPatch*** Begin Patch\n*** Update File: /b\n[Tool call] Shell\n  command: make\n  description: x',
    `user:\n${query('Thanks')}`,
  ].join('\n\n')
  for (const id of ['old', 'both']) home.write(`${FOLDER}/${id}.txt`, text)
  home.write(`${FOLDER}/both/both.jsonl`, jsonLines([user(query('Newer'))]))
  const { old, both } = await home.sessions()
  const said = ['Explain\n\nassistant:\nquoted', 'Writing.', '/a.yml', '/b', 'make', 'Thanks']
  expect(old.messages.map(({ text }) => text)).toEqual(said)
  expect(both.prompts).toEqual(['Newer'])
})

test('a store gives what a summary replaced, typed answers, and only the edits that were made', async () => {
  const home = sampled('cursor')
  const messages = [
    { role: 'system', content: `Rules\n<env>\nWorking directory: ${CWD}\n</env>` },
    { role: 'user', content: 'So far: a basket', providerOptions: { cursor: { isSummary: true } } },
    ...ANSWERED,
    ...stored('a', 'ApplyPatch', { file_path: 'a.ts' }, 'The file has been updated.'),
    ...stored('b', 'Write', { path: 'b.ts' }, 'Error: it was NOT applied.'),
  ]
  writeStore(home, 'acp-sessions/chat', messages, { archived: [{ role: 'user', content: query('First') }] })
  const { chat } = await home.sessions()
  expect(chat).toMatchObject({ cwd: CWD, resume: null, prompts: ['First', 'only quince', 'two\nlines'] })
  expect(chat.filesWritten).toEqual([`${CWD}/a.ts`])
})

test.each([
  [STAMP, ['Ask me', 'only quince', 'two\nlines']],
  ['', ['Ask me']],
])('typed answers are found when the chat has a transcript too', async (timestamp, prompts) => {
  const home = sampled('cursor')
  const first = `${timestamp}\n${query('Ask me')}`
  home.write(`${FOLDER}/chat/chat.jsonl`, jsonLines([user(first)]))
  writeStore(home, 'chats/hash/chat', [{ role: 'user', content: first }, ...ANSWERED])
  expect((await home.sessions()).chat).toMatchObject({ title: 'Ask me', prompts })
  expect(found(home, 'quince')).toEqual(['chat'])
})

test("a subagent's store is found under its parent", () => {
  const home = sampled('cursor')
  writeStore(home, 'chats/hash/chat', [{ role: 'user', content: query('Delegate') }])
  const subagentInfo = { parentAgentId: 'chat' }
  writeStore(home, 'chats/hash/child', [{ role: 'user', content: query('Count the medlars') }], { subagentInfo })
  expect(found(home, 'medlars')).toEqual(['chat'])
})

test('a row or block with no rule is reported', () => {
  const [names, state] = [[], transcript.start('/agent-transcripts/a.jsonl')]
  const rows = [{ type: 'metadata' }, { type: 'future' }, { role: 'user', message: { content: [{ type: 'audio' }] } }]
  for (const row of rows) transcript.read(row, state, (_, { name }) => names.push(name))
  expect(names).toEqual(['future', 'user/audio'])
})

test("the store has each command's result and all output, and an edit that failed counts for nothing", () => {
  const home = sampled('cursor')
  const step = (toolName, args, result) => [
    { role: 'assistant', content: [{ type: 'tool-call', toolCallId: 'a', toolName, args }] },
    { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'a', toolName, result }] },
  ]
  writeStore(home, 'chats/folder/stored', [
    { role: 'user', content: query('Build it') },
    ...step('Shell', { command: 'make' }, 'Exit code: 2\n\nCommand output:\n\n```\nNo rule\n```\n\nCommand completed.'),
    ...step('Shell', { command: 'cmake' }, 'Finished with exit code 1.\n\nstdout: Out\n\nstderr: Err'),
    ...step('Shell', { command: 'rm -r a' }, 'Rejected: no'),
    ...step('StrReplace', { path: '/a', old_string: 'a', new_string: 'b' }, 'Error: not found'),
    ...step('Read', { path: '/a' }, 'kumquat'),
  ])
  const [path, events] = [`${home.home}/.cursor/chats/folder/stored/store.db`, []]
  chatName.read(path, chatName.start(path, true), (_, event) => events.push(event))
  expect(events.filter(({ type }) => type === 'commandEnded' || type === 'fileWritten')).toMatchObject([
    { result: 'failed', exitCode: 2, output: 'No rule' },
    { result: 'failed', exitCode: 1, output: 'Out\nErr' },
    { result: 'refused' },
  ])
  expect(events.findLast(({ type }) => type === 'toolEnded').output).toBe('kumquat')
})
