// `jump` to an editor's and a desktop app's session on X11. The windows and the processes are real, but stand in for
// Electron's: a main process that owns the windows, and a helper below it that runs the clients.
import { mkdirSync, symlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { pretendMac } from '../support/macos.js'
import { soon, useDesktop } from './desktop.js'

const setUp = useDesktop()

/** Each client reads a pipe, as in a panel. */
const HELPER = `for each in $SESSIONS; do
  cd "$HOME/\${each#*=}"
  sleep 600 | claude --resume "\${each%%=*}" &
done
wait`

const NOTE_ARGUMENTS = '#!/bin/sh\nprintf "%s\\n" "$@" >"$HOME/opened"\n'

async function electron(on, name, folders, titles) {
  const sessions = folders.map((folder) => ({ ...on.session(folder), folder }))
  const [program, data] = [join(on.home, name), join(on.home, 'App Data')]
  mkdirSync(dirname(program), { recursive: true })
  symlinkSync('/bin/sh', program)
  on.program(basename(name), NOTE_ARGUMENTS)
  const script = on.write('helper', HELPER)
  const env = { ...on.env, SESSIONS: sessions.map(({ id, folder }) => `${id}=${folder}`).join(' '), DATA: data }
  const main = on.start(
    [program, on.write('main', `"${program}" "${script}" --type=utility --user-data-dir="$DATA"; :`)],
    { env },
  )
  const windows = []
  for (const title of titles) {
    const id = await on.window(title)
    on.command('xprop', '-id', id, '-f', '_NET_WM_PID', '32c', '-set', '_NET_WM_PID', String(main.pid))
    windows.push(id)
  }
  for (const session of sessions) await session.hasStarted()
  return { sessions, windows, data }
}

test('an editor’s right window comes up, from a subfolder or a workspace, minimised or on another desktop', async () => {
  const on = setUp()
  const names = ['shop', 'both (Workspace)', 'api', 'site', 'site']
  const titles = names.map((name, index) => `${index}.ts - ${name} - Visual Studio Code`)
  const { sessions, windows, data } = await electron(on, 'code', ['shop/api', 'blog', 'b/site'], titles)
  const uri = (path) => pathToFileURL(join(on.home, path)).href
  for (const folder of ['api', 'a/site']) on.write(`${folder}/file`, '')
  on.write('both.code-workspace', '{ // A comment\n "folders": [{ "path": "blog" }] }')
  const openedWindows = [
    ...['shop', 'api', 'a/site', 'b/site'].map((folder) => ({ folder: uri(folder) })),
    { workspaceIdentifier: { configURIPath: uri('both.code-workspace') } },
  ]
  on.write('App Data/User/globalStorage/storage.json', JSON.stringify({ windowsState: { openedWindows } }))
  on.command('xdotool', 'windowminimize', '--sync', windows[0])
  on.command('xdotool', 'set_desktop_for_window', windows[1], '2')

  for (const index of [0, 1]) {
    expect(on.jump(sessions[index].id)).toMatch(/^0 Raised the window of .*: VS Code with process \d+\.\n$/)
    await soon(on.active).toBe(windows[index])
  }
  expect(on.read('opened')).toBe('')
  // Two windows have one name, so only the editor can tell them apart.
  expect(on.jump(sessions[2].id)).toMatch(/^0 Raised the window of /)
  expect(on.read('opened')).toBe(`--user-data-dir=${data}\n${sessions[2].cwd}`)
})

test('a desktop app’s window comes up, also for `resume`, which starts no second copy', async () => {
  const on = setUp()
  const { sessions, windows } = await electron(on, 'chat', ['shop'], ['Chat'])
  await on.window('elsewhere')
  expect(on.run('resume', sessions[0].id)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Raised the window of .*: Chat with process/),
  })
  await soon(on.active).toBe(windows[0])
  expect([on.read('started').split('\n').length, on.read('opened')]).toEqual([1, ''])
})

test('on macOS, whose ps runs the arguments together, the editor’s bundle is asked for the open folder', async () => {
  const on = setUp()
  const [bundle, helper] = ['Visual Studio Code.app', 'Code Helper (Plugin)']
  const program = `${bundle}/Contents/Frameworks/${helper}.app/Contents/MacOS/${helper}`
  const { sessions } = await electron(on, program, ['shop/api'], [])
  const windowsState = { lastActiveWindow: { folder: pathToFileURL(join(on.home, 'shop')).href }, openedWindows: [] }
  on.write('App Data/User/globalStorage/storage.json', JSON.stringify({ windowsState }))
  on.program('mac/open', NOTE_ARGUMENTS)
  Object.assign(on.env, pretendMac(join(on.home, 'bin/mac')).variables)
  expect(on.json('status').sessions).toMatchObject([{ app: { kind: 'editor', name: 'VS Code' } }])
  expect(on.jump(sessions[0].id)).toMatch(/^0 Raised the window of /)
  expect(on.read('opened').split('\n')).toEqual(['-a', join(on.home, bundle), join(on.home, 'shop')])
})
