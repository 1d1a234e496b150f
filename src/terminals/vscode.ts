// VS Code and its forks. Only an extension could choose among their terminals.
import { basename } from 'node:path'
import { Failure } from '../model/errors.ts'
import type { Location, Terminal } from './terminal.ts'

const FORKS = /code-insiders|codium|cursor|windsurf|kiro|qoder/

export const vscode: Terminal = {
  label: 'the editor’s terminal',
  variables: ['TERM_PROGRAM', 'VSCODE_GIT_ASKPASS_NODE'],
  recognises: ({ own }) => own.TERM_PROGRAM === 'vscode',
  /** Opening a folder raises the window that has it. */
  async raise(location) {
    const { run, platform, variables } = location
    const folder = workspaceOf(location)
    if (!folder) throw new Failure('its window is not known')
    const bundle = platform === 'darwin' && variables.__CFBundleIdentifier
    const program = FORKS.exec(basename(variables.VSCODE_GIT_ASKPASS_NODE ?? '').toLowerCase())?.[0] ?? 'code'
    await run(bundle ? ['open', '-b', bundle, folder] : [program, folder])
  },
}

/** The editor starts its shells in the workspace's folder, and a session's own folder would open a new window. */
function workspaceOf({ machine, pid, host, folder }: Location): string | null {
  let shell = machine.process(pid)
  while (shell && host !== undefined && shell.parent !== host) shell = machine.process(shell.parent)
  return (shell && machine.variables(shell.pid, ['PWD']).PWD) ?? folder
}
