// Editors and desktop apps: which window is asked for on each system, and what perch then says that it reached.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { focus, focusApp, isInFront } from '../../src/terminals/focus.ts'
import { openBeside } from '../../src/terminals/open.ts'
import { createSandbox } from '../support/perch.js'
import { BUNDLE, chain, HELPER, UTILITY } from './chain.js'

const TTY = '/dev/ttys004'

/** `windows` are those that Windows lists, as [id, pid, program, title]. */
function desktop(platform, line, { windows = [], others } = {}) {
  const { machine, pid } = chain(line, others)
  const calls = []
  async function run(argv, { variables }) {
    if (argv[0] !== 'powershell.exe') calls.push(argv)
    else if (variables.PERCH_WINDOW) calls.push(['raise', variables.PERCH_WINDOW])
    const row = ([id, pid, program, title]) => [id, pid, program, Buffer.from(title, 'utf16le').toString('base64')]
    return windows.map((window) => `${row(window).join('|')}\r\n`).join('')
  }
  const on = { platform, machine, run }
  return { ...on, pid, calls, jump: async (folder) => [(await focus(on, pid, folder)).reached, ...calls] }
}

/** VS Code on a Mac, with these folders and workspace files open. */
function mac(open) {
  const { home, write } = createSandbox()
  const at = (path) => join(home, path)
  for (const folder of ['shop', 'shop/docs', 'blog']) write(`${folder}/file`, '')
  write('both.code-workspace', '{ "folders": [{ "path": "blog" }, { "path": "api" },] }')
  const listed = open.map((path) => {
    const uri = pathToFileURL(at(path)).href
    return path.endsWith('-workspace') ? { workspaceIdentifier: { configURIPath: uri } } : { folder: uri }
  })
  const windowsState = { lastActiveWindow: listed[0], openedWindows: listed.length > 1 ? listed : [] }
  write('Application Support/Code/User/globalStorage/storage.json', JSON.stringify({ windowsState }))
  const helper = { ...HELPER, args: [...HELPER.args, `--user-data-dir=${at('Application Support/Code')}`, '--lang=en'] }
  return { at, helper }
}

test.each([
  ['a subfolder', ['shop'], 'shop/src', 'shop'],
  ['the innermost folder', ['shop', 'shop/docs'], 'shop/docs/api', 'shop/docs'],
  ['a workspace’s second folder', ['shop', 'both.code-workspace'], 'api/src', 'both.code-workspace'],
  ['a folder that no window has', ['shop'], 'shopping', undefined],
  ['a folder that two windows have', ['blog', 'both.code-workspace'], 'blog', undefined],
  ['a folder that is gone', ['gone'], 'gone', undefined],
])('on macOS, for %s, only what is open is opened', async (_, open, folder, expected) => {
  const { at, helper } = mac(open)
  expect(await desktop('darwin', ['Electron', helper, 'agent']).jump(at(folder))).toEqual(
    expected ? ['window', ['open', '-a', BUNDLE, at(expected)]] : ['near', ['open', '-a', BUNDLE]],
  )
})

test('an integrated terminal belongs to the window in which its shell began, or else to its session’s folder', async () => {
  const { at, helper } = mac(['shop', 'blog'])
  const jump = (variables) =>
    desktop('darwin', [helper, { name: 'zsh', tty: TTY, variables }, { tty: TTY }]).jump(at('blog'))
  expect((await jump({ PWD: at('shop') }))[1].at(-1)).toBe(at('shop'))
  expect((await jump({}))[1].at(-1)).toBe(at('blog'))
})

test('an editor that was started in tmux is not taken for that pane', async () => {
  const inherited = { tty: TTY, variables: { TMUX: '/s,10,0', TMUX_PANE: '%1' } }
  const on = desktop('darwin', ['tmux', { name: 'zsh', ...inherited }, { ...HELPER, ...inherited }, inherited])
  expect(await isInFront(on, on.pid)).toBeUndefined()
  const opening = openBeside(on, 'tab', { cwd: '/shop', argv: ['agent'], variables: {} })
  await expect(opening).rejects.toThrow(/cannot open a tab in VS Code.* run: cd .*shop.* && agent/)
  expect(await on.jump('/shop')).toEqual(['near', ['open', '-a', BUNDLE]])
})

const CODE = [
  [1, 10, 'Code', 'a.ts - blog - Visual Studio Code'],
  [2, 10, 'Code', '● b.ts - 店 - Shop - Visual Studio Code'],
  [3, 99, 'explorer', '店 - Shop'],
]
const TABS = [
  [4, 10, 'WindowsTerminal', 'one'],
  [5, 10, 'WindowsTerminal', 'two'],
  [5, 20, 'pwsh', 'two'],
]

test.each([
  ['an editor’s window by its title', ['Code.exe', 'Code.exe', 'a.exe'], 'c:\\店 - shop\\src', CODE, 'window', '2'],
  ['the editor where no title fits', ['Code.exe', 'Code.exe', 'a.exe'], 'C:\\other', CODE, 'near', '1'],
  ['the window that owns the console', ['WindowsTerminal.exe', 'pwsh.exe', 'a.exe'], null, TABS, 'window', '5'],
  ['that of a console that was taken over', ['explorer.exe', 'pwsh.exe', 'a.exe'], null, TABS.slice(2), 'window', '5'],
  ['never Explorer', ['explorer.exe', 'cmd.exe', 'a.exe'], null, [[3, 10, 'explorer', 'Home']], 'nothing'],
])('Windows raises %s', async (_, line, folder, windows, reached, id) => {
  expect(await desktop('win32', line, { windows }).jump(folder)).toEqual([reached, ...(id ? [['raise', id]] : [])])
})

const server = (folder) => ({
  name: 'node',
  args: [`${folder}/bin/0f0d87f/node`, `${folder}/bin/0f0d87f/out/bootstrap-fork`, '--type=extensionHost'],
})

test('from WSL, the editor’s window on Windows is raised', async () => {
  const windows = [...CODE, [7, 10, 'Code', 'cart.ts - shop [WSL: Debian] - Visual Studio Code']]
  const on = desktop('linux', [server('/none/.vscode-server'), { variables: { WSL_DISTRO_NAME: 'Debian' } }], {
    windows,
  })
  expect(await on.jump('/home/dev/shop/src')).toEqual(['window', ['raise', '7']])
})

test('a remote window is asked for through its server, and only for what it has open', async () => {
  const { home, write } = createSandbox()
  const [socket, requests] = [join(home, 'cli.sock'), []]
  const listener = createServer(async (request, response) => {
    requests.push(await json(request))
    response.end('null')
  }).listen(socket)
  await once(listener, 'listening')
  onTestFinished(() => listener.close())
  const file = write('both.code-workspace', '{ "folders": [{ "path": "blog" }] }')
  const jump = async (name, meta, pid, folder) => {
    write(`${name}/data/User/workspaceStorage/1/meta.json`, JSON.stringify(meta))
    write(`${name}/data/User/workspaceStorage/1/vscode.lock`, JSON.stringify({ pid }))
    const on = desktop('linux', [server(join(home, name)), { variables: { VSCODE_IPC_HOOK_CLI: socket } }])
    return (await on.jump(join(home, folder)))[0]
  }
  const shop = { name: 'shop [SSH: box]' }
  expect(await jump('.vscode-server', shop, 10, 'shop')).toBe('window')
  expect(await jump('.cursor-server', { configuration: `vscode-remote://ssh-remote%2Bbox${file}` }, 10, 'blog/a')).toBe(
    'window',
  )
  expect(await jump('.vscode-server', shop, 10, 'other')).toBe('nothing')
  expect(await jump('.vscode-server', shop, 404, 'shop')).toBe('nothing')
  expect(await jump('code-server', shop, 10, 'shop')).toBe('nothing')
  expect(requests).toEqual([
    { type: 'open', folderURIs: [pathToFileURL(join(home, 'shop')).href] },
    { type: 'open', fileURIs: [pathToFileURL(file).href] },
  ])
  await once(listener.close(), 'close')
  expect(await jump('.vscode-server', shop, 10, 'shop')).toBe('nothing')
})

test('a session with no process raises its app where that runs, and never starts it', async () => {
  const app = { kind: 'desktop', name: 'Chat' }
  const client = { name: 'chat', args: ['/Users/dev/Library/chat.app/Contents/MacOS/chat'] }
  const without = desktop('darwin', [client])
  expect([await focusApp(without, app, null), without.calls]).toEqual([undefined, []])

  const onMac = desktop('darwin', [client, { name: 'Chat', args: ['/Applications/Chat.app/Contents/MacOS/Chat'] }])
  expect(await focusApp(onMac, app, null)).toEqual({ reached: 'near', where: 'Chat', notes: [] })
  expect(onMac.calls).toEqual([['open', '-a', '/Applications/Chat.app']])

  const windows = [[8, 10, 'chat', 'Chat']]
  const onWindows = desktop('win32', ['chat.exe', { name: 'chat.exe', args: ['chat.exe', UTILITY] }], { windows })
  const inWsl = desktop('linux', [], {
    windows,
    others: [{ pid: process.pid, name: 'node', variables: { WSL_DISTRO_NAME: 'Debian' } }],
  })
  for (const on of [onWindows, inWsl]) {
    expect(await focusApp(on, app, null)).toMatchObject({ reached: 'window', where: 'Chat' })
    expect(on.calls).toEqual([['raise', '8']])
  }
})
