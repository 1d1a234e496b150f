// Where init puts its note, and what --undo leaves. `npm run test:live -- instructions` shows the same with the clients.
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { wiring } from '../../../../src/clients/claude/wiring.ts'
import { withBlock, withoutBlock } from '../../../../src/features/board/init/blocks.ts'
import { initRepository, undoInit } from '../../../../src/features/board/init/init.ts'
import { layoutOf } from '../../../../src/features/board/init/layout.ts'
import { placeNote } from '../../../../src/features/board/init/placement.ts'
import { CONVENTION, POINTER } from '../../../../src/features/board/init/texts.ts'
import { compareVersions } from '../../../../src/system/programs/installed.ts'
import { createSandbox } from '../../../support/perch.js'

const RULES = 'Use tabs.\n'
const RULE_FILE = '.claude/rules/perch-plan.md'

/** `files` are relative to the repository. Codex is installed, beside the default client. */
function repository(files = {}) {
  const sandbox = createSandbox({ variables: { PATH: '' } })
  const dir = join(sandbox.home, 'code', 'shop')
  for (const folder of [join(dir, '.git'), join(sandbox.home, '.codex')]) mkdirSync(folder, { recursive: true })
  const write = (name, content) => sandbox.write(join(dir, name), content)
  for (const [name, content] of Object.entries(files)) write(name, content)
  const env = { home: sandbox.home, platform: process.platform, variables: sandbox.env }
  const read = (name) => readFileSync(join(dir, name), 'latin1')
  const contentOf = (entry, name) =>
    entry.isFile() ? read(name) : entry.isDirectory() || readlinkSync(join(dir, name))
  const tree = (folder = '') =>
    readdirSync(join(dir, folder), { withFileTypes: true }).reduce((all, entry) => {
      const name = folder + entry.name
      return Object.assign(all, { [name]: contentOf(entry, name) }, entry.isDirectory() && tree(`${name}/`))
    }, {})
  return {
    ...{ sandbox, env, dir, write, read, tree },
    init: () => initRepository(env, dir, false),
    undo: () => undoInit(env, dir, false),
    noted: () =>
      Object.entries(tree()).flatMap(([name, text]) => (`${text}`.includes('## Keeping PLAN.md') ? name : [])),
  }
}

const having = (...names) => Object.fromEntries(names.map((name) => [name, RULES]))

test.each([
  [having('AGENTS.md'), ['AGENTS.md'], []],
  [having('CLAUDE.md'), ['CLAUDE.md'], ['Codex']],
  [having('AGENTS.md', 'CLAUDE.md', 'GEMINI.md'), ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'], []],
  [{ 'AGENTS.md': RULES, 'CLAUDE.md': '\ufeff@AGENTS.md\r\n' }, ['AGENTS.md'], []],
  [{ 'AGENTS.md': RULES, 'CLAUDE.md': '```\n@AGENTS.md\n```\n' }, ['AGENTS.md', 'CLAUDE.md'], []],
  [having('AGENTS.md', 'AGENTS.override.md'), ['AGENTS.md', 'AGENTS.override.md'], []],
  [having('.claude/CLAUDE.md'), ['.claude/CLAUDE.md', 'AGENTS.md'], []],
  [having('.claude/AGENTS.md'), ['AGENTS.md'], []],
  [having('CONTEXT.md'), [RULE_FILE, 'CONTEXT.md'], ['Codex']],
  [having('CLAUDE.MD'), [RULE_FILE, 'CLAUDE.MD'], ['Codex']],
  [{ 'AGENTS.md': RULES, 'CLAUDE.md': '' }, [RULE_FILE, 'AGENTS.md'], []],
  [{}, [RULE_FILE, 'AGENTS.md'], []],
  [{ 'AGENTS.md': '' }, ['AGENTS.md'], []],
  [having('../../.claude/CLAUDE.md', 'node_modules/a/CLAUDE.md'), [RULE_FILE, 'AGENTS.md'], []],
  [having('../AGENTS.md'), [RULE_FILE, 'AGENTS.md'], []],
  [having('web/AGENTS.md'), [RULE_FILE, 'AGENTS.md'], []],
  [having('web/app/CLAUDE.md'), [RULE_FILE], ['Codex']],
  [having('web/CLAUDE.md', '../../.pi/agent/x'), [RULE_FILE, 'CLAUDE.md'], ['Codex']],
  [
    { ...having('TEAM.md'), '../../.codex/config.toml': 'project_doc_fallback_filenames = ["TEAM.md"]' },
    [RULE_FILE, 'TEAM.md'],
    [],
  ],
  [{ 'AGENTS.md': 'x'.repeat(32_000), 'web/AGENTS.md': RULES }, [RULE_FILE], ['Codex']],
  [{ 'AGENTS.md': 'x'.repeat(40_000) }, ['AGENTS.md'], ['Codex']],
  [{ ...having('AGENTS.md'), '../../.gemini/settings.json': '{}' }, ['AGENTS.md', 'GEMINI.md'], []],
  [
    { ...having('AGENTS.md'), '../../.gemini/settings.json': '{"context":{"fileName":["AGENTS.md"]}}' },
    ['AGENTS.md'],
    [],
  ],
  [
    { ...having('AGENTS.md', 'run.sh'), '.gemini/settings.json': '{"context":{"fileName":"run.sh"}}' },
    ['AGENTS.md'],
    [],
  ],
])(
  'the note hides no rules, a second init changes nothing, and undo gives all back (%#)',
  async (files, noted, leftOut) => {
    const shop = repository(files)
    const before = shop.tree()
    expect((await shop.init()).leftOut).toEqual(leftOut)
    expect(shop.noted().sort()).toEqual(noted)
    expect(existsSync(join(shop.dir, 'CLAUDE.md'))).toBe('CLAUDE.md' in files || noted.includes('CLAUDE.md'))
    expect((await shop.init()).changes.filter(({ outcome }) => outcome !== 'unchanged')).toEqual([])
    await shop.undo()
    expect(shop.tree()).toEqual(before)
  },
)

test.each([
  ['2.0.63', { 'CLAUDE.md': 'pointer' }],
  ['2.0.64', { [RULE_FILE]: 'note' }],
  ['2.1.358', { [RULE_FILE]: 'note' }],
])('Claude Code %s gets a CLAUDE.md only if it reads no rules', (version, expected) => {
  const { env, dir } = repository()
  const claude = wiring.instructions({ isAtLeast: (since) => compareVersions(version, since) >= 0 })
  const clients = [{ groups: [['AGENTS.md']], creates: ['AGENTS.md'] }, claude].map((each) => ({
    ...each,
    isUsed: true,
  }))
  const layout = layoutOf(env, dir, [])
  const notes = Object.entries({ 'AGENTS.md': 'note', ...expected }).map(([name, kind]) => [
    layout.file(name).target,
    kind,
  ])
  expect(placeNote(clients, layout, 0)).toEqual({ notes: new Map(notes), leftOut: [] })
})

test('where case is ignored, a file with only the note does not stay for its other spelling', () => {
  const file = (name) => ({ target: name.toLowerCase(), note: /^claude/i.test(name) ? 'perch' : undefined })
  const clients = [
    { groups: [['CLAUDE.md'], ['AGENTS.md']], creates: [RULE_FILE], isUsed: true },
    { groups: [['CLAUDE.MD']], creates: [] },
  ]
  const { notes } = placeNote(clients, { file, own: new Map(), above: [], below: [] }, 0)
  expect([...notes.keys()]).toEqual([RULE_FILE])
})

test.each([[CONVENTION], [POINTER]])('a CLAUDE.md with only the note gives way to a rule (%#)', async (text) => {
  const { init, undo, noted, tree } = repository({ 'AGENTS.md': CONVENTION, 'CLAUDE.md': text })
  await init()
  expect([noted().sort(), tree()['CLAUDE.md']]).toEqual([[RULE_FILE, 'AGENTS.md'], undefined])
  await undo()
  expect(tree()).toEqual({ '.git': true })
})

test('plan says when the note has come to hide rules, until init has moved it', async () => {
  const { init, write, sandbox, dir } = repository()
  const warnings = () => sandbox.runWith({ cwd: dir }, 'plan').stderr
  await init()
  write('web/AGENTS.md', RULES)
  expect(warnings()).toBe('')
  write('CLAUDE.md', RULES)
  expect(warnings()).toMatch(/AGENTS\.md holds only the note.* from: (OpenCode, pi|pi, OpenCode)\. Run perch init/)
  await init()
  expect(warnings()).toBe('')
})

test.each([
  [(plan) => plan, ['.git']],
  [(plan) => plan.replace('# shop', '# Our shop'), ['.git', 'PLAN.md']],
])('undo in a renamed repository leaves only what was edited (%#)', async (edit, left) => {
  const { init, env, dir, read, write } = repository()
  await init()
  write('PLAN.md', edit(read('PLAN.md')))
  renameSync(dir, `${dir}2`)
  await undoInit(env, `${dir}2`, false)
  expect(readdirSync(`${dir}2`).sort()).toEqual(left)
})

test('a file that other projects share through a link is left alone', async () => {
  const { init, dir, read, noted } = repository(having('../team.md'))
  symlinkSync('../team.md', join(dir, 'AGENTS.md'))
  expect((await init()).leftOut).toEqual(['Codex'])
  expect([read('../team.md'), noted()]).toEqual([RULES, [RULE_FILE]])
})

test.each([
  ['AGENTS.md', 'CLAUDE.md'],
  ['CLAUDE.md', 'AGENTS.md'],
])('beside the rules in %s, a %s that holds only the note is removed', async (real, harmful) => {
  const { init, tree } = repository({
    [real]: `${RULES}\n${CONVENTION}`,
    [harmful]: CONVENTION.replaceAll('\n', '\r\n'),
  })
  await init()
  expect(tree()[real]).toBe(`${RULES}\n${CONVENTION}`)
  expect(Object.keys(tree())).not.toContain(harmful)
})

test('rules that are later written in CLAUDE.md get the note, and AGENTS.md no longer hides them', async () => {
  const { init, write, tree } = repository()
  await init()
  write('CLAUDE.md', `${RULES}\n${POINTER}`)
  await init()
  expect(tree()['CLAUDE.md']).toBe(`${RULES}\n${CONVENTION}`)
  expect(Object.keys(tree())).not.toContain('AGENTS.md')
})

test('undo keeps what was written since: a plan, rules around the note, an edited note and settings', async () => {
  const { init, write, read, tree, sandbox, dir } = repository({ 'AGENTS.md': 'no end', 'CLAUDE.md': RULES })
  await init()
  const edited = read('CLAUDE.md').replace('Five to nine', 'Three')
  const settings = { ...JSON.parse(read('.claude/settings.local.json')), model: 'opus' }
  write('CLAUDE.md', edited)
  write('AGENTS.md', `${read('AGENTS.md')}Be brief.\n`)
  write('PLAN.md', '## Pay {#pay}\n')
  write('.claude/settings.local.json', JSON.stringify(settings))
  expect(sandbox.runWith({ cwd: dir }, 'init', '--undo').stdout.match(/^kept.*/gm)).toEqual([
    'kept       PLAN.md',
    'kept       CLAUDE.md',
  ])
  expect(tree()).toEqual({
    ...{ '.git': true, '.claude': true, '.claude/settings.local.json': '{"model":"opus"}' },
    ...{ 'AGENTS.md': 'no end\nBe brief.\n', 'CLAUDE.md': edited, 'PLAN.md': '## Pay {#pay}\n' },
  })
})

test('undo needs no record of the note, and changes nothing where there is none', async () => {
  const { undo, tree } = repository({ 'AGENTS.md': `${RULES}\n${CONVENTION}`, 'CLAUDE.md': CONVENTION })
  await undo()
  expect(tree()).toEqual({ '.git': true, 'AGENTS.md': RULES })
  expect(await undo()).toEqual([])
})

test('any file is given back byte for byte', () => {
  const pieces = fc.array(fc.constantFrom('a', ' ', '\n', '\r\n', '\r', '\xe9', '\xef\xbb\xbf'), { maxLength: 6 })
  fc.assert(
    fc.property(pieces, (text) => {
      const before = Buffer.from(text.join(''), 'latin1')
      expect(withoutBlock(withBlock(before, CONVENTION), CONVENTION, { text: before.toString() })).toEqual(before)
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('whatever the layout, no client that falls back reads less, wherever it starts', async () => {
  const first = (tree, groups, folders) =>
    groups
      .map((group) => folders.flatMap((folder) => group.map((name) => folder + name)).filter((path) => path in tree))
      .find((found) => found.length > 0) ?? []
  const perFolder = (tree, names, folders) =>
    folders.flatMap((folder) =>
      first(
        tree,
        names.map((name) => [name]),
        [folder],
      ),
    )
  const reads = (tree) =>
    [[''], ['', 'web/']].flatMap((folders) => [
      first(tree, [['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'], ['AGENTS.md']], folders),
      first(tree, [['AGENTS.md'], ['CLAUDE.md'], ['CONTEXT.md']], folders),
      perFolder(tree, ['AGENTS.override.md', 'AGENTS.md', 'CLAUDE.md'], folders),
    ])
  const names = ['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md', 'CONTEXT.md']
  const paths = fc.subarray([...names, ...names.map((name) => `web/${name}`)], { maxLength: 3 })
  await fc.assert(
    fc.asyncProperty(paths, async (present) => {
      const { init, tree } = repository(having(...present))
      const before = reads(tree())
      await init()
      expect(reads(tree())).toEqual(before.map((files) => expect.arrayContaining(files)))
    }),
    { seed: 1, numRuns: 15 },
  )
})
