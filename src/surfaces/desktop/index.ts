// The desktop: the tray, and what the features add to it. It is drawn again after each update and each click.

import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { DesktopContext, Desktops } from '../../daemon/daemon.ts'
import type { Update } from '../../engine/api.ts'
import { logOnce, messageOf } from '../../model/errors.ts'
import { countByGroup } from '../../model/session.ts'
import { dataFolder } from '../../system/environment.ts'
import type { DesktopAdditions, DesktopState, MenuItem, Sprite } from '../../ui/desktop.ts'
import { Host } from './host.ts'
import { menuOf } from './menu.ts'
import type { Report } from './protocol.ts'
import { steadySessions } from './session-labels.ts'
import { trayDrawer } from './tray.ts'

export { tryTray } from './trial.ts'

/** Less than `perch start` waits for the daemon. What a slower host lacks goes to the log. */
const START_MS = 2500
/** Some changes bring no update, such as a switch that a command has turned. */
const REDRAW_MS = 20_000
/** A hand moves a little during a click. */
const CLICK_PIXELS = 4

export function desktopsOf(context: DesktopContext): Desktops {
  let desktop: Desktop | undefined
  const isComplete = (): boolean => desktop?.host.isRunning === true && desktop.advice.size === 0
  return {
    isComplete,
    async show() {
      // A package that was missing may have been installed since.
      if (!desktop || !isComplete()) {
        desktop?.stop()
        desktop = new Desktop(context)
      }
      const { host, advice } = desktop
      await Promise.race([host.started, sleep(START_MS, undefined, { ref: false })])
      return [...advice]
    },
    stop: () => desktop?.stop(),
  }
}

/** One host and what it shows, from its start until it is stopped or given up on. */
class Desktop {
  /** What is missing, and what to do about it. */
  readonly advice = new Set<string>()
  readonly host: Host
  readonly #context: DesktopContext
  readonly #state: DesktopState
  readonly #trayOf: ReturnType<typeof trayDrawer>
  readonly #steady = steadySessions()
  readonly #logFailure = logOnce((message) => this.#context.log(`cannot draw the desktop: ${message}`))
  readonly #unfollow: () => void
  #update: Update | undefined
  #added: DesktopAdditions = { menu: [], sprite: null, redrawAt: Infinity }
  /** What the host was last sent, which is what a click refers to. */
  #shown: { menu: MenuItem[]; sprite: Sprite | null } = { menu: [], sprite: null }
  /** Draws take turns, so that a slow one cannot paint over a later one. */
  #drawing: Promise<void> = Promise.resolve()
  #timer: NodeJS.Timeout | undefined

  constructor(context: DesktopContext) {
    this.#context = context
    this.#state = { screens: [], prefersReducedMotion: false, message: undefined, tell: this.#tell }
    this.#trayOf = trayDrawer(join(dataFolder(context.env()), 'icons'))
    this.host = new Host(context.env(), {
      log: context.log,
      report: (report) =>
        void this.#handle(report)
          .catch((error) => this.#tell(messageOf(error)))
          .finally(this.#redraw),
      advise: (advice) => {
        if (!this.advice.has(advice)) context.log(advice)
        this.advice.add(advice)
      },
    })
    this.#unfollow = context.follow((update) => {
      this.#update = update
      this.#redraw()
    })
  }

  stop(): void {
    this.#unfollow()
    clearTimeout(this.#timer)
    this.host.stop()
  }

  readonly #tell = (text: string): void => {
    this.#context.log(text)
    this.#state.message = { text, at: this.#context.now() }
    this.#redraw()
  }

  async #handle(report: Report): Promise<void> {
    const { menu, sprite } = this.#shown
    if (report.type === 'screens') {
      this.#state.screens = report.screens
      this.#state.prefersReducedMotion = report.reducedMotion
    } else if (report.type === 'clicked') {
      // A toolkit ticks a box at once, even if the change then fails.
      this.host.invalidate('menu')
      const items = menu.flatMap((item) => item.items ?? item)
      await (report.id === 'bubble' ? sprite?.bubble : items.find(({ id }) => id === report.id))?.onClick?.()
    } else if (report.type === 'released' && sprite) {
      const { x, y } = report
      this.host.invalidate('sprite', 'bubble')
      const isClick = Math.hypot(x - sprite.box.x, y - sprite.box.y) < CLICK_PIXELS
      await (isClick ? sprite.onClick() : sprite.onDrop({ x, y }))
    }
  }

  readonly #redraw = (): void => {
    this.#drawing = this.#drawing.then(async () => {
      if (!this.#update || !this.host.isRunning) return
      await this.#draw(this.#update).catch(this.#logFailure)
      const dueMs = Math.max(0, this.#added.redrawAt - this.#context.now())
      clearTimeout(this.#timer)
      this.#timer = setTimeout(this.#redraw, Math.min(dueMs, REDRAW_MS)).unref()
    })
  }

  async #draw(update: Update): Promise<void> {
    const context = this.#context
    this.#added = await context.additions({ ...this.#state }).catch((error) => {
      // The tray goes on without news from the features, since its menu is where a full disk is reported.
      this.#logFailure(error)
      return { ...this.#added, redrawAt: Infinity }
    })
    const { sprite } = this.#added
    const sessions = this.#steady(update.sessions, context.now())
    const menu = await menuOf(context, { ...update, sessions }, this.#added.menu, this.#tell)
    this.#shown = { menu, sprite }
    this.host.show({
      // JSON leaves out the functions.
      menu,
      tray: context.config().desktop.tray ? this.#trayOf(countByGroup(update.sessions)) : null,
      sprite: sprite && { title: sprite.title, box: sprite.box, frames: sprite.frames },
      bubble: sprite?.bubble ?? null,
    })
  }
}
