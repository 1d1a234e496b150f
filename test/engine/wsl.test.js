// perch in WSL, once it knows where Windows is. test/platforms/wsl.platform.test.js has it find that out.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { CLIENTS } from '../../src/clients/index.ts'
import { Engine } from '../../src/engine/engine.ts'
import { installHooks, uninstallHooks } from '../../src/engine/hooks/install.ts'
import { OtherSideScan } from '../../src/engine/wsl/scan.ts'
import { goBack, launchOf } from '../../src/features/resume/go-back.ts'
import { lostSessions } from '../../src/features/resume/lost.ts'
import { createSandbox, fakeMachine } from '../support/perch.js'
import { samplesOf } from '../support/samples.js'
import { addClaude, addCodex, DAY, idsOf } from '../support/sessions.js'

const PROFILE = 'C:\\Users\\Zoë Ng'
const SHOP = `${PROFILE}\\shop`

/** `processes` are Windows's, by pid. */
function inWsl({ wsl = true, hide, processes = { 4: 'System' }, variables = {} } = {}) {
  const sandbox = createSandbox()
  const C = join(sandbox.home, 'c')
  const profile = join(C, 'Users/Zoë Ng')
  const shop = join(profile, 'shop')
  mkdirSync(join(shop, '.git'), { recursive: true })
  const save = (name, content) => sandbox.write(`perch-data/${name}.json`, JSON.stringify(content))
  const layout = { drives: { C }, share: '\\\\wsl.localhost\\Ubuntu' }
  const known = { name: 'Windows', home: PROFILE, variables, links: {}, shell: 'C:\\powershell.exe' }
  save('wsl', { sides: [{ ...known, ...layout, askedAt: Date.now() }] })
  save('config', { wsl, hide })
  const windows = { write: (path, content) => sandbox.write(join(profile, path), content) }
  function engine(options) {
    save('wsl-processes', { at: Date.now() + 5000, names: processes })
    return new Engine(sandbox.open(options))
  }
  const find = async (request = {}) => (await engine().search(request)).found
  const open = async (options) => (await engine(options).status()).sessions
  function openClaude(fields) {
    const at = Date.now() - 1000
    const session = addClaude(windows, { cwd: SHOP, at })
    const status = { sessionId: session.id, cwd: SHOP, status: 'waiting', startedAt: at, statusUpdatedAt: at }
    windows.write('.claude/sessions/7.json', JSON.stringify({ ...status, ...fields }))
    return { client: 'claude', id: session.id }
  }
  return { sandbox, windows, profile, shop, engine, find, open, openClaude }
}

describe.runIf(process.platform === 'linux')('in WSL', () => {
  test("Windows's session is of the same project and files as this side's, and is labelled", async () => {
    const { sandbox, windows, shop, find } = inWsl()
    const theirs = addClaude(windows, { cwd: SHOP, file: `${SHOP}\\src\\cart.ts` })
    const ours = addClaude(sandbox, { cwd: shop, file: `${shop}/src/cart.ts` })
    addClaude(windows, { cwd: 'C:\\other' })
    for (const filter of [
      { project: { path: shop } },
      { file: `${shop}/src/cart.ts` },
      { file: 'src/cart.ts' },
      { project: { path: SHOP } },
      { file: `${SHOP}\\src` },
    ]) {
      const found = (await find({ filter })).map(({ id, label, cwd, project }) => [id, label, cwd, project])
      expect(found.sort()).toEqual([
        [theirs.id, 'Windows', shop, 'shop'],
        [ours.id, null, shop, 'shop'],
      ])
    }
  })

  test("a worktree that Windows's git made is of its repository", async () => {
    const { windows, profile, shop, find } = inWsl()
    windows.write('trees/a1/.git', 'gitdir: C:/Users/Zoë Ng/shop/.git/worktrees/a1\n')
    windows.write('shop/.git/worktrees/a1/commondir', '../..\n')
    addCodex(windows, { cwd: `${PROFILE}\\trees\\a1` })
    expect(await find()).toMatchObject([{ projectPath: shop, worktree: join(profile, 'trees/a1') }])
  })

  test.each(CLIENTS.map(({ name }) => name))("every session of %s is found in Windows's layout", async (client) => {
    const [here, there] = [inWsl(), inWsl()]
    const [{ unpack }] = samplesOf(client)
    unpack(here.sandbox.home)
    unpack(there.profile)
    for (const [from, to] of [
      ['.config', 'AppData/Roaming'],
      ['.local/share/kiro-cli', 'AppData/Local/kiro-cli'],
    ]) {
      if (existsSync(join(there.profile, from)))
        cpSync(join(there.profile, from), join(there.profile, to), { recursive: true })
    }
    const titles = async ({ find }) =>
      (await find({ filter: { client }, all: true, limit: 100 })).map(({ id, title }) => id + title).sort()
    const expected = await titles(here)
    expect(expected).not.toEqual([])
    expect(await titles(there)).toEqual(expected)
  })

  test('a folder that a variable moves on Windows is read', async () => {
    const { sandbox, find } = inWsl({ variables: { CODEX_HOME: 'C:\\tools\\.codex' } })
    const { id } = addCodex({ write: (path, text) => sandbox.write(`c/tools/${path}`, text) }, { cwd: SHOP })
    expect(await find()).toMatchObject([{ id, label: 'Windows', resume: expect.not.stringContaining('CODEX_HOME') }])
  })

  test.each([false, null])('with "wsl" %s and a temporary home, Windows is left alone', async (wsl) => {
    const { windows, find } = inWsl({ wsl })
    addClaude(windows, { cwd: SHOP })
    expect(await find()).toEqual([])
  })

  test("a folder is hidden by Windows's name for it", async () => {
    const { windows, find } = inWsl({ hide: [{ folder: SHOP }] })
    addClaude(windows, { cwd: SHOP })
    const { id } = addClaude(windows, { cwd: PROFILE })
    expect(idsOf(await find())).toEqual([id])
  })

  test('the config can name the profile', async () => {
    const { sandbox, find } = inWsl({ wsl: 'C:\\Users\\work' })
    const { id } = addClaude({ write: (path, text) => sandbox.write(`c/Users/work/${path}`, text) }, { cwd: SHOP })
    expect(idsOf(await find())).toEqual([id])
  })

  test('it resumes on Windows, in its folder as recorded or in the one that is given', async () => {
    const { windows, engine, find, profile } = inWsl()
    const { id } = addClaude(windows, { cwd: 'c:\\Users\\Zoë Ng\\shop' })
    await find()
    const { launch } = await goBack(engine(), { client: 'claude', id })
    expect(launch.argv[0]).toMatch(/\/c\/powershell\.exe$/)
    expect(launch.argv.at(-1)).toContain(
      `Set-Location -LiteralPath 'c:\\Users\\Zoë Ng\\shop'; if ($?) { claude --resume '${id}' }`,
    )
    const moved = await goBack(engine(), { client: 'claude', id }, { folder: profile })
    expect(moved.launch.argv.at(-1)).toContain(`-LiteralPath '${PROFILE}'`)
  })

  test.each(['\\\\nas\\share\\shop', 'D:\\shop'])('a folder that only Windows can see is not gone: %s', async (cwd) => {
    const { windows, engine, find } = inWsl()
    const { id } = addClaude(windows, { cwd })
    await find()
    const { launch } = await goBack(engine(), { client: 'claude', id })
    expect(launch.argv.at(-1)).toContain(`'${cwd}'`)
  })

  test('in a shared folder each session is listed once, and resumes where it ran', async () => {
    const { sandbox, windows, profile, shop, engine, find } = inWsl()
    const [theirs, ours] = [addClaude(windows, { cwd: SHOP }), addClaude(windows, { cwd: shop })]
    symlinkSync(join(profile, '.claude'), join(sandbox.home, '.claude'))
    expect((await find()).map(({ id, label }) => [id, label]).sort()).toEqual([
      [theirs.id, 'Windows'],
      [ours.id, null],
    ])
    const ready = engine()
    await ready.snapshot('cached')
    expect(launchOf(ready, { client: 'claude', ...ours })).toMatchObject({
      cwd: shop,
      argv: ['claude', '--resume', ours.id],
      variables: {},
    })
    expect(launchOf(ready, { client: 'claude', ...theirs }).argv.at(-1)).not.toContain('CLAUDE_CONFIG_DIR')
  })

  test("a session that this side wrote in Windows's folder resumes here", async () => {
    const { windows, profile, shop, find } = inWsl()
    const { id } = addCodex(windows, { cwd: shop })
    const resume = `cd '${shop}' && CODEX_HOME='${profile}/.codex' codex resume '${id}'`
    expect(await find()).toMatchObject([{ label: null, resume }])
  })

  test("hooks go in no settings that are Windows's, and Windows's are not removed", async () => {
    const { sandbox, windows, profile } = inWsl()
    const command =
      "sh 'C:/Users/me/AppData/Local/perch/perch-hook.sh' claude '' 0 >/dev/null 2>&1; cat >/dev/null 2>&1; exit 0"
    const text = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } })
    const file = windows.write('.claude/settings.json', text)
    symlinkSync(join(profile, '.claude'), join(sandbox.home, '.claude'))
    const env = { ...sandbox.open().env, variables: { ...sandbox.env, PATH: '' } }
    expect(await installHooks(env, ['claude'])).toMatchObject([
      { changed: false, error: expect.stringContaining('Windows uses it too') },
    ])
    await uninstallHooks(env, ['claude'])
    expect(readFileSync(file, 'utf8')).toBe(text)
  })

  test('a watcher lists the folders that send no events, and not at every poll', async () => {
    const { windows, engine } = inWsl()
    const { path } = addClaude(windows, { cwd: SHOP })
    const ready = engine()
    await ready.snapshot('cached')
    const scan = new OtherSideScan()
    const paths = () => scan.run(ready.perch, (sources) => sources.map((source) => source.path))
    expect(paths()).toContain(path)
    expect(paths()).toEqual([])
  })

  describe('an open session', () => {
    const SAME_PID = { machine: fakeMachine([{ pid: 7, name: 'claude', startedAt: 1, tty: '/dev/pts/0' }]) }

    test("has its client's state and none of this side's pids, and is not opened twice", async () => {
      const { openClaude, open, engine, shop } = inWsl({ processes: { 7: 'claude.exe' } })
      const session = openClaude()
      expect(await open(SAME_PID)).toMatchObject([
        { ...session, state: 'waiting', pid: null, label: 'Windows', cwd: shop },
      ])
      await expect(goBack(engine(), session)).rejects.toThrow('may still be open on Windows')
    })

    test.each([
      ['is gone', { 4: 'System' }],
      ['is now another program', { 7: 'svchost.exe' }],
    ])('has ended when its process %s, also in a shared folder', async (_, processes) => {
      const { sandbox, profile, openClaude, open, engine, find } = inWsl({ processes })
      openClaude()
      expect(await open(SAME_PID)).toEqual([])
      symlinkSync(join(profile, '.claude'), join(sandbox.home, '.claude'))
      expect(await open(SAME_PID)).toEqual([])
      await find()
      const ready = engine()
      await ready.snapshot('cached')
      expect(await lostSessions(ready.perch, [])).toEqual([])
    })

    test('is unsure while Windows lists no processes, and not for good', async () => {
      const { openClaude, open } = inWsl({ processes: {} })
      openClaude()
      const [{ evidence }] = await open()
      expect(evidence).toContainEqual(
        expect.objectContaining({ unsure: true, says: expect.stringContaining('Windows') }),
      )
      expect(await open({ now: Date.now() + DAY })).toEqual([])
    })

    test.each([
      [{ 9: 'codex.exe' }, 1],
      [{ 4: 'System' }, 0],
    ])('with a lock and no pid goes by the programs that run: %j', async (processes, count) => {
      const { windows, open } = inWsl({ processes })
      const { id } = addCodex(windows, { cwd: SHOP })
      windows.write(`.codex/thread-writer-locks/${id}.lock`, '')
      expect(await open()).toHaveLength(count)
    })

    test('of a client that leaves no sign is open for a while after its last record', async () => {
      const { windows, open, find } = inWsl({ processes: { 9: 'node.exe' } })
      const timestamp = new Date().toISOString()
      const rows = [
        { type: 'session', version: 3, id: 'p1', timestamp, cwd: SHOP },
        { type: 'message', id: 'a', parentId: null, timestamp, message: { role: 'user', content: 'hello' } },
      ]
      windows.write('.pi/agent/sessions/--shop--/1_p1.jsonl', rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
      const [{ resume }] = await find()
      expect(resume).toContain('1_p1.jsonl')
      expect(resume).not.toContain('/.pi/')
      expect(await open()).toMatchObject([{ id: 'p1', state: 'working', pid: null }])
      expect(await open({ now: Date.now() + DAY })).toEqual([])
    })
  })
})
