import fc from 'fast-check'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { expect, test } from 'vitest'
import { markdownOf } from '../../../src/surfaces/cli/views/markdown.ts'
import { barFormat } from '../../../src/surfaces/cli/views/status-bars.ts'
import { agentIn } from '../../support/claude-agent.js'
import { DONE, FAILED, inWorktree, NOW, openSession, SNOOZED, WAITING } from '../../support/open-sessions.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'

const waiting = (title, id = 'a1') => [{ id, title, project: 'shop', state: 'waiting', detail: null, evidence: [] }]
const env = { bundle: '/opt/perch' }

test('each bar tells the counts, and is quiet when nothing is open', () => {
  const sandbox = createSandbox()
  const bar = (name) => sandbox.run('status', '--format', name).stdout
  expect(['line', 'tmux', 'swiftbar'].map(bar)).toEqual(['\n', '\n', '○\n---\nNo open sessions\n'])
  agentIn(sandbox, 'shop').ask('make')
  agentIn(sandbox, 'tides')
  expect(bar('line')).toBe('1 waiting, 1 working · shop: Work on shop\n')
  expect(JSON.parse(bar('waybar'))).toMatchObject({ text: '!1 ●1', class: 'waiting' })
  expect(bar('swiftbar')).toMatch(
    /^!1 ●1\n---\n! waiting.*Work on shop \| .*param2="jump".*\n↳ Bash: make .*\n● working/,
  )
})

const barOf = (name, ...sessions) => barFormat(name)(sessions.map(openSession), env, NOW)

test('each bar counts a failure apart, with its reason and its branch', () => {
  const sessions = [{ ...FAILED, ...inWorktree('fix#1') }, DONE]
  expect(barOf('line', ...sessions)).toEqual(['1 failed (usage limit), 1 done · shop (fix#1): Title'])
  expect(barOf('tmux', ...sessions)).toEqual([
    '#[fg=red,bold]✗1 (usage limit)#[default] #[bold]✓1#[default] shop (fix####1): Title',
  ])
  expect(JSON.parse(barOf('waybar', ...sessions))).toEqual({
    ...{ text: '✗1 ✓1', class: ['done', 'failed'], alt: 'done' },
    tooltip: '✗ failed: usage limit  shop (fix#1): Title\n↳ You have hit your limit\n✓ done  shop: Title\n↳ All green.',
  })
  expect(barOf('swiftbar', ...sessions).slice(0, 3)).toEqual([
    ...['✗1 ✓1 | color=red', '---'],
    expect.stringMatching(/^✗ failed: usage limit {2}shop \(fix#1\): Title \| .* color=red /),
  ])
})

test("a failure's own message stays text among the counts", () => {
  const failed = { ...FAILED, failure: { kind: 'other', message: '#(id)\n\x1b[31m500', resetsAt: null } }
  expect(barOf('tmux', failed)[0]).toContain('✗1 (####(id) 500)#[default]')
})

test('a snoozed session does not call for attention in a bar', () => {
  expect(barOf('line', SNOOZED)).toEqual(['1 snoozed'])
  expect(barOf('tmux', SNOOZED)).toEqual(['#[dim]z1#[default]'])
  expect(JSON.parse(barOf('waybar', SNOOZED))).toMatchObject({
    ...{ text: 'z1', class: ['idle', 'snoozed'], alt: 'idle' },
    tooltip: expect.stringContaining('snoozed until 10:30'),
  })
  expect(JSON.parse(barOf('waybar', WAITING, FAILED, SNOOZED))).toMatchObject({ class: 'waiting', alt: 'waiting' })
})

test('a title stays text in a bar', () => {
  expect(barFormat('line')(waiting('a\n\x1b[31mb'), env)).toEqual(['1 waiting · shop: a b'])
  expect(JSON.parse(barFormat('waybar')(waiting('<b>&'), env)).tooltip).toBe('! waiting  shop: &#60;b&#62;&#38;')
  expect(barFormat('swiftbar')(waiting('a\n--- | href=x \\n', 'odd" id'), env)[2]).toBe(
    '! waiting  shop: a --- ¦ href=x ⧵n | emojize=false symbolize=false',
  )
})

test.for([
  ['status', '--format', 'polybar'],
  ['status', '--format', 'line', '--json'],
  ['show', '1', '--format', 'html'],
])('%s %s %s is wrong usage', (args) => {
  expect(createSandbox().run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('--format') })
})

test('show exports the conversation as Markdown, and with --full its commands', () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'Fix *it*', answer: 'Use `a<b`.\n\n<hr>', command: 'make', file: 'a.ts' })
  const { stdout } = sandbox.run('show', id, '--format', 'markdown')
  expect(stdout).toMatch(/^# Fix \\\*it\\\*\n/)
  expect(stdout.slice(stdout.indexOf('## You')).split('\n\n')).toEqual([
    ...['## You, 2026-04-13 10:00', '```text\nFix *it*\n```'],
    ...['## claude, 2026-04-13 10:00', '> Use `a<b`.\n> \n> \\<hr>', '## Files written', '- a.ts\n'],
  ])
  expect(sandbox.run('show', id, '--format', 'markdown', '--full').stdout).toContain('```sh\nmake\n```')
})

test('nothing that was said becomes HTML, an image or a heading of the export', () => {
  const pieces = [
    '\n',
    '\n\n',
    '```',
    '`',
    '~~~',
    '<b>',
    '<div>',
    '<!--',
    '-->',
    '![a](b)',
    '# ',
    '\\',
    '    ',
    'a',
    '> ',
  ]
  const said = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(''))
  const typesIn = ({ type, children = [] }) => [type, ...children.flatMap(typesIn)]
  const property = fc.property(said, (text) => {
    const messages = ['prompt', 'reply', 'prompt'].map((kind) => ({ kind, at: 0, text, subagent: false }))
    messages.push({ kind: 'command', at: 0, text, subagent: false, result: 'failed', output: `a${text}` })
    const work = { files: [], commits: [], pullRequests: [] }
    const session = {
      client: 'claude',
      id: 'a',
      title: text,
      failure: null,
      concerns: [{ says: text }],
      startedAt: 0,
      updatedAt: 0,
    }
    const tree = fromMarkdown(markdownOf(session, { messages, filesWritten: [], todos: [], recap: {} }, work, true))
    expect(tree.children.map(({ type }) => type).join(' ')).toBe(
      'heading list heading code heading blockquote heading code heading code paragraph code',
    )
    expect(typesIn(tree).filter((type) => type === 'html' || type === 'image')).toEqual([])
  })
  fc.assert(property, { seed: 7, numRuns: 150, examples: [['\\# <!--\n<!---->']] })
})
