// Four sessions of real clients and a person worked on one repository. shop.json.br is their capture, packed by
// scripts/pack-recording.mjs: the clients' files, the repository as a bundle, and who really wrote each line.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { brotliDecompressSync } from 'node:zlib'
import { afterAll, describe, expect, test } from 'vitest'
import { blameCommit, blameFile } from '../../../src/features/blame/blame.ts'
import { repositoryAt } from '../../support/git.js'
import { createSandbox } from '../../support/perch.js'

const CAPTURE = JSON.parse(brotliDecompressSync(readFileSync(join(import.meta.dirname, 'shop.json.br'))))
const EXPECTED = JSON.parse(CAPTURE['expected.json'].utf8)
const DISCOUNTS = { client: 'claude', id: '2971769c-f02d-439e-a482-9b2c7bb00979' }

describe.each([
  ['where it was', 'code/shop'],
  ['cloned under another name', 'elsewhere/store'],
])('%s', (_, place) => {
  const sandbox = createSandbox({ cleanUp: afterAll })
  for (const [path, { utf8 }] of Object.entries(CAPTURE).filter(([path]) => path.startsWith('home/'))) {
    sandbox.write(path.slice('home/'.length), utf8.replaceAll('/home/dev', sandbox.home))
  }
  const shop = repositoryAt(sandbox, place, { exists: true })
  shop.git('clone', sandbox.write('shop.bundle', Buffer.from(CAPTURE['shop.bundle'].base64, 'base64')), '.')
  shop.git('apply', sandbox.write('uncommitted.patch', CAPTURE['uncommitted.patch'].utf8))
  const asking = async () => {
    const engine = sandbox.engine()
    return { perch: engine.perch, open: (await engine.snapshot('history')).all, all: false }
  }
  const inShop = (...args) => sandbox.runWith({ cwd: shop.folder }, ...args)

  test('every line goes to who wrote it, and the repository stays as it is', async () => {
    const before = shop.snapshot()
    const blamed = {}
    for (const { file } of EXPECTED.lines) blamed[file] ??= await blameFile(await asking(), join(shop.folder, file))
    const said = EXPECTED.lines.map(({ file, line }) => {
      const { session, how } = blamed[file][line - 1]
      return { file, line, session: session?.id ?? null, how }
    })
    const hows = { person: null, shell: 'shell', edit: 'edit', moved: 'edit', reformatted: 'edit' }
    expect(said).toEqual(EXPECTED.lines.map((each) => ({ ...each, how: hows[each.how] })))
    expect(shop.snapshot()).toEqual(before)
  })

  test('every commit goes to the sessions whose lines it adds', async () => {
    const said = []
    for (const { sha } of EXPECTED.commits) {
      const { sessions } = await blameCommit(await asking(), shop.folder, sha)
      said.push({ sha, sessions: sessions.map(({ session }) => session.id) })
    }
    expect(said).toEqual(EXPECTED.commits)
  })

  test("a subagent's line has the prompt that its parent was given", () => {
    expect(JSON.parse(inShop('blame', 'src/stock.js:1', '--json').stdout)).toEqual([
      {
        line: 1,
        session: expect.objectContaining(DISCOUNTS),
        how: 'edit',
        prompt: 'Have a subagent add stock tracking',
      },
    ])
  })

  test('find traces a commit that the person made', () => {
    const { stdout } = inShop('find', '64b26c698', '--json')
    expect(stdout).toContain(DISCOUNTS.id)
  })

  // The rest need the repository to be where the sessions ran.
  if (place !== 'code/shop') return

  test('find traces a squashed commit from outside its repository', () => {
    expect(sandbox.run('find', '0f5bd973', '--json').stdout).toContain('01a2c274-d38c-7263-bf54-4c93513bedb4')
  })

  test('a quiet commit gets its hash from git', async () => {
    const { work } = await sandbox.engine().show({ session: DISCOUNTS, include: ['work'] })
    expect(work.commits.map(({ sha, subject }) => `${sha.slice(0, 7)} ${subject}`)).toEqual([
      '1ebaef3 Add discount codes',
      'd581caf Track stock levels',
    ])
  })
})
