// One host and what it shows, from its start until it is stopped or given up on.
import { petOf } from '../../features/pet/pet.ts'
import { logOnce, messageOf } from '../../model/errors.ts'
import { act, type Daemon, switchesOf } from './actions.ts'
import { saveChoices } from './choices.ts'
import { Host } from './host.ts'
import { isClick } from './layout.ts'
import type { Switches } from './menu.ts'
import type { Report, Scene } from './protocol.ts'
import { Stage } from './stage.ts'

/** A level, and a switch that a command changed, come with no event. */
const REDRAW_MS = 20_000

export class Desktop {
  /** What is missing, and what to do about it. */
  readonly advice = new Set<string>()
  readonly host: Host
  readonly #daemon: Daemon
  readonly #stage: Stage
  readonly #cannotDraw = logOnce((message) => this.#daemon.log(`cannot draw the tray and the cat: ${message}`))
  readonly #unsubscribe: () => void
  #shown: { scene: Scene; on: Switches } | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(daemon: Daemon) {
    this.#daemon = daemon
    this.#stage = new Stage(daemon.perch, this.#tell)
    this.host = new Host(daemon.perch.env, {
      log: daemon.log,
      report: (report) =>
        void this.#take(report)
          .catch((error) => this.#tell(messageOf(error)))
          .finally(this.#draw),
      advise: (advice) => {
        if (!this.advice.has(advice)) daemon.log(advice)
        this.advice.add(advice)
      },
    })
    this.#unsubscribe = daemon.monitor.onChange(this.#draw)
  }

  stop(): void {
    this.#unsubscribe()
    clearTimeout(this.#timer)
    this.host.stop()
  }

  readonly #tell = (message: string): void => {
    this.#daemon.log(message)
    this.#stage.say(message)
    void this.#draw()
  }

  async #take(report: Report): Promise<void> {
    if (report.type === 'screens') {
      this.#stage.screens = report.screens
      this.#stage.reducedMotion = report.reducedMotion
    }
    if (!this.#shown) return
    const { scene, on } = this.#shown
    if (report.type === 'clicked') {
      // A toolkit ticks a box at once, even if the change then fails.
      this.host.forget('menu')
      await act(this.#daemon, report.id, on, this.#tell)
    } else if (report.type === 'released' && scene.cat) {
      this.host.forget('cat', 'bubble')
      if (isClick(scene.cat.box, report)) await act(this.#daemon, 'bubble', on, this.#tell)
      else saveChoices(this.#daemon.perch, { place: { x: report.x, y: report.y } })
    }
  }

  readonly #draw = async (): Promise<void> => {
    const { perch, monitor } = this.#daemon
    let waitMs = REDRAW_MS
    try {
      const on = this.host.isRunning && (await switchesOf(perch))
      if (!on || !this.host.isRunning) return
      const sessions = monitor.latest.open.map(({ session }) => session)
      const { scene, changesAt } = this.#stage.compose(sessions, petOf(perch, monitor.latest.open), on)
      this.#shown = { scene, on }
      this.host.show(scene)
      waitMs = Math.min(waitMs, changesAt - perch.now())
    } catch (error) {
      this.#cannotDraw(error)
    }
    clearTimeout(this.#timer)
    this.#timer = setTimeout(this.#draw, waitMs).unref()
  }
}
