// Hands an address to the browser, or text to the clipboard. Neither waits for the program that takes it.
import { spawn } from 'node:child_process'
import type { Environment } from '../environment.ts'

interface Opener {
  program: string
  args: string[]
  input?: string
}

function openerOf(platform: NodeJS.Platform, { href }: URL): Opener {
  // Not `open`, whose arguments every user can read. The browser gets the address as an Apple event.
  if (platform === 'darwin')
    return { program: 'osascript', args: ['-'], input: `open location ${JSON.stringify(href)}` }
  // Not `start`, whose shell would read the address's ampersands.
  if (platform === 'win32') return { program: 'rundll32', args: ['url.dll,FileProtocolHandler', href] }
  return { program: 'xdg-open', args: [href] }
}

/** Other users can read the address on the browser's command line, except on macOS and Windows. */
export function openInBrowser(address: URL, env: Environment, report: (message: string) => void): void {
  const { program, args, input } = openerOf(env.platform, address)
  const child = spawn(program, args, {
    env: env.variables,
    stdio: [input ? 'pipe' : 'ignore', 'ignore', 'ignore'],
    detached: true,
  })
  child.on('error', () => report(`cannot open a browser: ${program} is not installed`)).unref()
  child.stdin?.on('error', () => {}).end(input)
}

/** Asks the terminal, which works over SSH too, and the system's own programs, since many terminals do not listen. */
export function copyToClipboard(text: string, { platform, variables }: Environment): void {
  process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`)
  const commands = [
    variables.TMUX && ['tmux', 'load-buffer', '-w', '-'],
    platform === 'darwin' && ['pbcopy'],
    variables.WAYLAND_DISPLAY && ['wl-copy'],
    variables.DISPLAY && ['xclip', '-selection', 'clipboard'],
  ]
  for (const [program = '', ...args] of commands.filter((command) => Array.isArray(command))) {
    // Some stay behind to hold the selection.
    const child = spawn(program, args, { env: variables, stdio: ['pipe', 'ignore', 'ignore'], detached: true })
    child.on('error', () => {}).unref()
    child.stdin.on('error', () => {}).end(text)
  }
}

export function hasDisplay({ platform, variables }: Pick<Environment, 'platform' | 'variables'>): boolean {
  return platform === 'darwin' || platform === 'win32' || !!(variables.DISPLAY || variables.WAYLAND_DISPLAY)
}
