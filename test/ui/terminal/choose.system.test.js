import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { eachSessionCalled, openSessionCalled, sessionCalled } from '../../../src/ui/terminal/choose.ts'
import { rememberList } from '../../../src/ui/terminal/session-list.ts'
import { shopWithWorktrees } from '../../support/worktrees.js'

/** Two open sessions, and two that have ended. */
async function day() {
  const shop = shopWithWorktrees()
  const [signIn, tax] = [shop.worktree('sign-in'), shop.worktree('fix/tax', 'trees/rates')]
  const old = shop.session(2, signIn, { prompt: 'Draw the login walrus', branch: 'sign-in' })
  const ended = shop.session(3, tax, { prompt: 'Round the rates', branch: 'fix/tax' })
  const login = shop.session(0, signIn, { prompt: 'Test the login form', branch: 'sign-in' }).open()
  const main = shop.session(1, shop.main, { prompt: 'Merge fix/tax and sign-in', branch: 'main' }).open()
  const sessions = shop.engine()
  const input = { env: sessions.perch.env, sessions }
  const listed = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  onTestFinished(() => listed.mockRestore())
  const open = async () => (await sessions.status()).sessions
  return {
    ...{ shop, signIn, tax, old, ended, login, main, input, open, listed },
    any: async (ref, choosing) => (await sessionCalled(input, ref, choosing)).id,
    jump: async (ref) => (await openSessionCalled(input, await open(), ref)).id,
    each: async (...words) => (await eachSessionCalled(input, words, {})).map(({ session }) => session.id),
  }
}

test('a branch or a worktree names its open session, or else its only one, before any words do', async () => {
  const { any, jump, signIn, tax, shop, login, ended, main } = await day()
  const paths = [signIn.folder, join(signIn.folder, 'src'), '~/shop-sign-in']
  for (const ref of ['sign-in', 'shop-sign-in', 'shop-sign-in/', 'shop sign-in', 'shop (sign-in)', ...paths]) {
    expect([await any(ref), await jump(ref)], ref).toEqual([login.id, login.id])
  }
  for (const ref of ['main', 'shop', shop.main.folder]) expect(await any(ref), ref).toBe(main.id)
  await expect(any('sign-in', { isStrict: true })).rejects.toThrow('more than one')
  await expect(any('~/nowhere')).rejects.toThrow('no session matches')
  shop.main.git('worktree', 'remove', tax.folder)
  for (const ref of ['fix/tax', 'rates', tax.folder]) expect(await jump(ref), ref).toBe(ended.id)
})

test('an open session goes by the branch that it is on now', async () => {
  const { any, signIn, login } = await day()
  signIn.git('checkout', '-b', 'passkeys')
  expect(await any('passkeys')).toBe(login.id)
})

test('words prefer the open sessions only for a command about those, and a guess is only offered', async () => {
  const { any, jump, login, old } = await day()
  expect([await jump('login'), await jump('login walrus'), await any('login form')]).toEqual([
    login.id,
    old.id,
    login.id,
  ])
  await expect(any('login')).rejects.toThrow('more than one')
  await expect(jump('login fomr')).rejects.toThrow('exactly')
  await expect(jump(' ')).rejects.toThrow('empty')
})

test("a number is of this terminal's list, or else an open session's own", async () => {
  const { any, jump, input, open, old, listed } = await day()
  const [first, second] = (await open()).toSorted((a, b) => a.number - b.number)
  expect(await any('2')).toBe(second.id)
  rememberList(input.env, [second])
  expect([await jump('1'), await jump('2')]).toEqual([first.id, second.id])
  rememberList(input.env, [{ client: 'claude', id: old.id }])
  expect([await any('1'), await any('1', { isAgent: true })]).toEqual([old.id, first.id])
  await expect(any('2')).rejects.toThrow('had 1 session')
  expect(await jump('2')).toBe(second.id)
  rememberList(input.env, [])
  await expect(any('1')).rejects.toThrow('had 0 sessions')
  await expect(jump('claude')).rejects.toThrow('more than one')
  expect(listed.mock.calls.at(-1)[0]).toMatch(new RegExp(`\\[2\\].*\\n +id=${second.id}`))
  expect(await jump('2')).toBe(second.id)
})

test('several words are one phrase, unless they are numbers, ids or checkouts', async () => {
  const { each, old, ended, login, main } = await day()
  expect(await each('login', 'walrus')).toEqual([old.id])
  expect(await each('shop', 'sign-in')).toEqual([login.id])
  expect(await each('main', 'fix/tax')).toEqual([main.id, ended.id])
  expect(await each(old.id, 'main', old.id)).toEqual([old.id, main.id])
  await expect(each(old.id, 'xylophone')).rejects.toThrow('"xylophone"')
})

test('a hidden session is not found by its branch or its words', async () => {
  const shop = shopWithWorktrees()
  const tax = shop.worktree('tax')
  shop.session(0, tax, { prompt: 'walrus', branch: 'tax' }).open()
  shop.sandbox.write('perch-data/config.json', JSON.stringify({ hide: [{ folder: tax.folder }] }))
  const sessions = shop.engine()
  for (const ref of ['tax', tax.folder, 'walrus']) {
    await expect(sessionCalled({ env: sessions.perch.env, sessions }, ref)).rejects.toThrow('no session matches')
  }
})

test('the commands take a dot and words without quotes, and forget removes by those only after asking', async () => {
  const { shop, tax, ended, old } = await day()
  const { sandbox } = shop
  expect(JSON.parse(sandbox.runWith({ cwd: tax.folder }, 'show', '.', '--json').stdout).id).toBe(ended.id)
  for (const command of ['show', 'review']) expect(sandbox.json(command, 'login', 'walrus').id).toBe(old.id)
  for (const words of [['fix/tax'], ['Round', 'the', 'rates']]) {
    const refused = sandbox.run('forget', ...words, '--yes')
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining(`perch forget ${ended.id} --yes`) })
  }
  expect(sandbox.json('forget', ended.id, '--yes').forgotten).toHaveLength(1)
})
