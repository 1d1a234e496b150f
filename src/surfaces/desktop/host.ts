// The host process: started, told what has changed, and started again when it crashes.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { codeOf } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { inertLine } from '../../model/text.ts'
import type { Environment } from '../../system/environment.ts'
import { startOf } from '../../system/programs/installed.ts'
import { lineOf, type Report, reportOf, type Scene } from './protocol.ts'
import { adviceFor, hostCommand } from './systems.ts'

const CRASH_MEMORY_MS = 10 * 60_000
const RESTART_MS = 250
const LEAVE_MS = 1000
const LAST_WORDS_CHARS = 400
/** A host's exit status when it has reported what is missing, and another try would not help. */
const CANNOT_RUN = 3

interface Listener {
  report(report: Report): void
  /** Something for the user to act on. */
  advise(advice: string): void
  log(message: string): void
}

export class Host {
  /** False once it has been stopped or given up on. */
  isRunning = true
  /** Resolves when it first draws, or never will. */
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
  forget(...parts: (keyof Scene)[]): void {
    for (const part of parts) this.#sent.delete(part)
  }

  /** A host leaves when its input ends, which is also how it learns of a daemon that was killed. */
  stop(): void {
    const child = this.#child
    this.isRunning = false
    this.#child = undefined
    clearTimeout(this.#timer)
    this.#onStarted()
    child?.stdin.end()
    setTimeout(() => child?.kill('SIGKILL'), LEAVE_MS).unref()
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
    let lastWords = ''
    this.#child = child
    this.#sent.clear()
    child.on('error', (error) => {
      if (codeOf(error) === 'ENOENT') this.#giveUp(adviceFor(program))
      lastWords = error.message
    })
    child.on('close', (status, signal) => {
      if (this.isRunning && status === CANNOT_RUN) this.#giveUp()
      if (this.isRunning) this.#restart(`${program} ended (${signal ?? status}) ${inertLine(lastWords)}`.trim())
    })
    child.stdin.on('error', () => {})
    child.stderr.setEncoding('utf8').on('data', (text) => {
      lastWords = (lastWords + text).slice(-LAST_WORDS_CHARS)
    })
    createInterface({ input: child.stdout }).on('line', (line) => {
      const report = this.isRunning ? reportOf(line) : undefined
      if (report?.type === 'missing') this.#listener.advise(adviceFor(report.what))
      else if (report) this.#listener.report(report)
      if (report?.type === 'screens') this.#onStarted()
    })
  }

  #restart(cause: string): void {
    const now = performance.now()
    this.#crashes = [...this.#crashes.filter((at) => now - at < CRASH_MEMORY_MS), now]
    if (this.#crashes.length > LIMITS.hostRestarts) {
      return void this.#giveUp(`no tray or cat: they keep stopping, and \`perch start\` tries again. ${cause}`)
    }
    this.#listener.log(`restarting the tray and the cat: ${cause}`)
    this.#timer = setTimeout(() => this.#start(), RESTART_MS * this.#crashes.length)
  }
}
