// The host: the system's own small program that draws. It is sent what has changed, and restarted when it crashes.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { codeOf } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { inertLine } from '../../model/text.ts'
import type { Environment } from '../../system/environment.ts'
import { hasDisplay } from '../../system/programs/desktop.ts'
import { startOf } from '../../system/programs/installed.ts'
import { lineOf, type Report, reportOf, type Scene } from './protocol.ts'

const CRASH_WINDOW_MS = 10 * 60_000
const RESTART_MS = 250
/** On some Macs, osascript spins for good in `ObjC.registerSubclass`. */
const READY_MS = 60_000
const EXIT_MS = 1000
const STDERR_CHARS = 400
/** A host's exit status when it has reported what is missing, and another try would not help. */
const CANNOT_RUN = 3

const PACKAGES =
  'On Debian or Ubuntu, install gjs, gir1.2-gtk-3.0 and gir1.2-ayatanaappindicator3-0.1; on Fedora or Arch, gjs, gtk3 and libayatana-appindicator'
const NOTHING_SHOWN = 'nothing is shown on the desktop'

/** What to tell a user who lacks something, by the name that a host reports or the name of its program. */
const ADVICE = new Map([
  ['display', `${NOTHING_SHOWN}: there is no display. Run \`perch start\` on a desktop, or add --no-desktop`],
  ['gjs', `${NOTHING_SHOWN}: gjs is missing. ${PACKAGES}`],
  ['gtk', `${NOTHING_SHOWN}: GTK 3 for gjs is missing. ${PACKAGES}`],
  ['indicator', `no tray: AppIndicator is missing. ${PACKAGES}`],
  ['full-language', `${NOTHING_SHOWN}: a policy keeps PowerShell in constrained language mode`],
  ['x11', 'only the tray is shown: Wayland does not let a window place itself. Install or turn on XWayland'],
])

interface Listener {
  report(report: Report): void
  /** Something for the user to act on. */
  advise(advice: string): void
  log(message: string): void
}

export class Host {
  /** False once it has been stopped or given up on. */
  isRunning = true
  /** Resolves when the host is ready to draw, or has been given up on. */
  readonly started: Promise<void>
  readonly #env: Environment
  readonly #listener: Listener
  readonly #sent = new Map<string, string>()
  #onStarted = (): void => {}
  #child: ChildProcessWithoutNullStreams | undefined
  #crashes: number[] = []
  #timer: NodeJS.Timeout | undefined

  constructor(env: Environment, listener: Listener) {
    this.#env = env
    this.#listener = listener
    this.started = new Promise((resolve) => {
      this.#onStarted = resolve
    })
    this.#start()
  }

  show(scene: Scene): void {
    for (const [part, value] of Object.entries(scene)) {
      const line = lineOf({ part, value })
      if (this.#sent.get(part) !== line) this.#child?.stdin.write(line)
      this.#sent.set(part, line)
    }
  }

  /** The user has changed these on the screen, so they are sent again even if they are the same. */
  invalidate(...parts: (keyof Scene)[]): void {
    for (const part of parts) this.#sent.delete(part)
  }

  /** A host exits when its input ends, which is also how it learns of a daemon that was killed. */
  stop(): void {
    const child = this.#child
    this.isRunning = false
    this.#child = undefined
    clearTimeout(this.#timer)
    this.#onStarted()
    child?.stdin.end()
    setTimeout(() => child?.kill('SIGKILL'), EXIT_MS).unref()
  }

  #giveUp(advice?: string): void {
    if (advice) this.#listener.advise(advice)
    this.stop()
  }

  #start(): void {
    const command = hostCommand(this.#env)
    if (!command) return void this.#giveUp(adviceFor('display'))
    const [program = ''] = command.argv
    const start = startOf(command.argv, this.#env, command.variables)
    const child = spawn(start.program, start.args, { ...start.options, windowsHide: true })
    let lastError = ''
    this.#child = child
    this.#sent.clear()
    this.#timer = setTimeout(() => {
      this.#giveUp(`${NOTHING_SHOWN}: ${program} did not get ready, and \`perch start\` tries again`)
    }, READY_MS).unref()
    child.on('error', (error) => {
      if (codeOf(error) === 'ENOENT') this.#giveUp(adviceFor(program))
      lastError = error.message
    })
    child.on('close', (status, signal) => {
      clearTimeout(this.#timer)
      if (this.isRunning && status === CANNOT_RUN) this.#giveUp()
      if (this.isRunning) this.#restart(`${program} ended (${signal ?? status}) ${inertLine(lastError)}`.trim())
    })
    child.stdin.on('error', () => {})
    child.stderr.setEncoding('utf8').on('data', (text) => {
      lastError = (lastError + text).slice(-STDERR_CHARS)
    })
    createInterface({ input: child.stdout }).on('line', (line) => {
      const report = this.isRunning ? reportOf(line) : undefined
      if (report?.type === 'missing') this.#listener.advise(adviceFor(report.what))
      else if (report) this.#listener.report(report)
      if (report?.type !== 'screens') return
      clearTimeout(this.#timer)
      this.#onStarted()
    })
  }

  #restart(cause: string): void {
    const now = performance.now()
    this.#crashes = [...this.#crashes.filter((at) => now - at < CRASH_WINDOW_MS), now]
    if (this.#crashes.length > LIMITS.hostRestarts) {
      return void this.#giveUp(`${NOTHING_SHOWN}: its host keeps stopping, and \`perch start\` tries again. ${cause}`)
    }
    this.#listener.log(`restarting the desktop's host: ${cause}`)
    this.#timer = setTimeout(() => this.#start(), RESTART_MS * this.#crashes.length)
  }
}

function adviceFor(missing: string): string {
  return ADVICE.get(missing) ?? `${NOTHING_SHOWN}: ${missing} is missing`
}

interface HostCommand {
  argv: string[]
  variables?: Record<string, string>
}

/** Undefined where there is no display. */
function hostCommand({ platform, variables, bundle = '' }: Environment): HostCommand | undefined {
  const script = (...path: string[]): string => join(bundle, 'hosts', ...path)
  if (platform === 'darwin') return { argv: ['osascript', '-l', 'JavaScript', script('macos', 'host.js')] }
  if (platform === 'win32') {
    const flags = ['-NoProfile', '-NonInteractive', '-STA', '-InputFormat', 'None', '-ExecutionPolicy', 'Bypass']
    return { argv: ['powershell.exe', ...flags, '-File', script('windows', 'host.ps1')] }
  }
  if (!hasDisplay({ platform, variables })) return undefined
  // X11 first, since only there can a sprite place itself. OpenGL and a compiler would only cost memory.
  const lean = { GDK_BACKEND: 'x11,wayland', GDK_GL: 'disable', GJS_DISABLE_JIT: '1' }
  return { argv: ['gjs', '-m', script('linux', 'host.js')], variables: lean }
}
