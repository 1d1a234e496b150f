// Nothing lists Windows Terminal's tabs, so only a window can be raised.
import { raiseAmong, windowsAbove, windowsOfProgram } from './raise.ts'
import type { Location, NewCommand, Terminal } from './terminal.ts'

export const windowsTerminal: Terminal = {
  label: 'a Windows terminal',
  variables: ['WT_SESSION', 'WSL_DISTRO_NAME'],
  // A console that Windows Terminal took over as the default terminal has no WT_SESSION.
  recognises: ({ own, platform }) => platform === 'win32' || !!own.WT_SESSION,
  async raise(location) {
    const own = location.platform === 'win32' ? await windowsAbove(location) : []
    if (own.length > 0) return raiseAmong(own)
    const raised = await raiseAmong(await windowsOfProgram(location, (program) => program === 'WindowsTerminal'))
    // Nothing may tie a console that Windows Terminal took over to its window.
    return location.platform === 'win32' ? 'application' : raised
  },
  open: { tab: wt('0', 'new-tab'), split: wt('0', 'split-pane'), window: wt('-1', 'new-tab') },
}

function wt(window: string, command: string): (location: Location, command: NewCommand) => Promise<string> {
  return ({ run, platform, variables: { WSL_DISTRO_NAME = '' } }, { argv }) => {
    const program = platform === 'win32' ? argv : ['wsl.exe', '-d', WSL_DISTRO_NAME, '--exec', ...argv]
    return run(['wt.exe', '-w', window, command, ...program.map(escaped)])
  }
}

/** wt joins the words again and escapes none of their quotes. A semicolon ends its command even inside a word. */
function escaped(word: string): string {
  return word.replace(/(\\*)"/g, '$1$1\\"').replaceAll(';', '\\;')
}
