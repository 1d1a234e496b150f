import fc from 'fast-check'
import { expect, test } from 'vitest'
import { appOf } from '../../src/terminals/app.ts'
import { chain, HELPER, SERVER, UTILITY } from './chain.js'

const [A, B] = ['/dev/pts/1', '/dev/pts/2']
const on = (tty, ...names) => names.map((name) => (typeof name === 'string' ? { name, tty } : { ...name, tty }))
const program = (path, ...args) => ({ name: path.split(/[\\/]/).at(-1), args: [path, ...args] })
const editor = (name) => ({ kind: 'editor', name })
const terminal = (name) => ({ kind: 'terminal', name })
const desktop = (name) => ({ kind: 'desktop', name })
const VSCODE = { TERM_PROGRAM: 'vscode' }
const CHAT = program('/Applications/Chat.app/Contents/MacOS/Chat')
const FORK = program('/Applications/Void.app/Contents/Frameworks/Void Helper.app/Contents/MacOS/Void Helper', UTILITY)
const PYTHON = program('/Library/Frameworks/Python.framework/Versions/3.12/Resources/Python.app/Contents/MacOS/Python')

// Each line of processes runs from the oldest down to the agent.
test.each([
  ['darwin', 'a panel', ['Electron', HELPER, 'agent'], editor('VS Code')],
  ['darwin', 'an integrated terminal', ['Cursor', 'Cursor Helper', ...on(A, 'zsh', 'agent')], editor('Cursor')],
  ['darwin', 'Insiders', ['Code - Insiders Helper (Plugin)', 'agent'], editor('VS Code Insiders')],
  ['darwin', 'an unlisted fork', [FORK, ...on(A, 'zsh', { variables: VSCODE })], editor('Void')],
  ['darwin', 'its panel', [FORK, { variables: { VSCODE_IPC_HOOK: '/s' } }], editor('Void')],
  ['darwin', 'an app started from an editor', [FORK, { variables: VSCODE }], desktop('Void')],
  ['darwin', 'an adapter', ['zed', 'sh', 'node', 'agent'], editor('Zed')],
  ['darwin', 'an app', [CHAT, program('/Applications/Chat.app/Contents/Helpers/disclaimer'), 'agent'], desktop('Chat')],
  ['darwin', 'an app’s script', [CHAT, 'bash', 'agent'], null],
  ['darwin', 'a Python script', [PYTHON, 'agent'], null],
  ['darwin', 'iTerm2', ['iTermServer-3.5.4', ...on(A, 'login', '-zsh', 'agent')], terminal('iTerm2')],
  ['darwin', 'an unlisted terminal', [CHAT, ...on(A, 'zsh', 'agent')], terminal('Chat')],
  [
    'linux',
    'an editor started in tmux',
    ['tmux: server', ...on(A, 'bash', 'code', 'code', 'agent')],
    editor('VS Code'),
  ],
  ['linux', 'tmux started in an editor', ['tmux: server', ...on(B, 'bash', { variables: VSCODE })], terminal('tmux')],
  ['linux', 'a terminal started there', ['code', ...on(A, 'bash', 'st'), ...on(B, 'bash', 'agent')], terminal(null)],
  ['linux', 'sudo', ['code', ...on(A, 'bash', 'sudo'), ...on(B, 'sudo', 'agent')], editor('VS Code')],
  ['linux', 'a server', [SERVER, 'agent'], editor('VS Code')],
  ['linux', 'JetBrains', [program('java', 'com.intellij.idea.Main'), ...on(A, 'bash', 'a')], editor('IntelliJ IDEA')],
  ['linux', 'an Electron app', [program('/opt/chat/chat', UTILITY), 'agent'], desktop('Chat')],
  ['linux', 'a container', on(A, 'bash', 'agent'), terminal(null)],
  ['linux', 'cron', ['cron', 'sh', { variables: VSCODE }], null],
  ['linux', 'an agent’s command in a terminal', ['code', ...on(A, 'bash', 'agent'), 'bash', 'other'], null],
  ['linux', 'an agent’s command in a panel', ['code', 'agent', 'bash', 'other'], null],
  ['linux', 'a key binding', ['tmux: server', 'sh', 'agent'], null],
  ['win32', 'a panel', ['Code.exe', 'Code.exe', 'agent.exe'], editor('VS Code')],
  ['win32', 'JetBrains', ['rider64', ...on('console 20', 'pwsh', 'cmd', 'node')], editor('Rider')],
  ['win32', 'a tab', ['Code.exe', 'WindowsTerminal.exe', 'pwsh.exe', 'agent.exe'], terminal('Windows Terminal')],
  ['win32', 'a console', ['explorer.exe', 'cmd.exe', 'agent.exe'], terminal(null)],
  ['win32', 'an app', ['explorer.exe', program('C:\\Chat\\chat.exe', UTILITY), 'agent.exe'], desktop('Chat')],
  ['win32', 'a program with no console', ['explorer', 'launcher', 'agent'], null],
  ['win32', 'a scheduled task', ['svchost.exe', 'cmd.exe', 'agent.exe'], null],
  ['win32', 'a parent’s pid in use again', [{ name: 'Code.exe', startedAt: 9 }, { startedAt: 5 }], null],
])('on %s, %s', (platform, _, line, expected) => {
  const { machine, pid } = chain(line)
  expect(appOf(machine, pid, platform)).toEqual(expected)
})

test('whatever started an editor, its panel and its terminal are the editor’s', () => {
  const process = fc.record({
    name: fc.constantFrom('bash', 'tmux', 'kitty', 'sudo', 'zed', 'constructor'),
    tty: fc.constantFrom(null, A),
  })
  const platform = fc.constantFrom('linux', 'darwin', 'win32')
  const property = fc.property(fc.array(process), platform, fc.boolean(), (above, system, isPanel) => {
    const tty = above.at(-1)?.tty ?? null
    const { machine, pid } = chain([...above, ...on(tty, 'codium'), ...(isPanel ? on(tty, 'a') : on(B, 'bash', 'a'))])
    expect(appOf(machine, pid, system)).toEqual(editor('VSCodium'))
  })
  fc.assert(property, { seed: 17 })
})
