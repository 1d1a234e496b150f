import { appleTerminal } from './kinds/apple-terminal.ts'
import { cmux } from './kinds/cmux.ts'
import { ghostty } from './kinds/ghostty.ts'
import { iterm } from './kinds/iterm.ts'
import { kitty } from './kinds/kitty.ts'
import { tmux } from './kinds/tmux.ts'
import { vscode } from './kinds/vscode.ts'
import { wezterm } from './kinds/wezterm.ts'
import { windowsTerminal } from './kinds/windows-terminal.ts'
import { zellij } from './kinds/zellij.ts'
import type { Terminal } from './terminal.ts'

/** The first that recognises a seat has it: multiplexers come first, and cmux before the Ghostty that it embeds. */
export const TERMINALS: Terminal[] = [
  tmux,
  zellij,
  cmux,
  vscode,
  wezterm,
  kitty,
  iterm,
  appleTerminal,
  ghostty,
  windowsTerminal,
]
