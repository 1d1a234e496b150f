// The cat on the desktop: its frames, its place, what it says, and its items in the tray's menu.

import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { jumpTimes } from '../../engine/store/open-sessions.ts'
import { number } from '../../model/json.ts'
import { groupOf, needsUser, type OpenSession } from '../../model/session.ts'
import { dataFolder, type Environment } from '../../system/environment.ts'
import { readObject } from '../../system/files.ts'
import {
  type Box,
  COLOURS,
  type DesktopAdditions,
  type DesktopState,
  type Point,
  type Sprite,
} from '../../ui/desktop.ts'
import type { FeatureContext } from '../feature.ts'
import { bubbleText, messageText, namedInBubble } from './bubble.ts'
import { type Frames, framesFor } from './frames.ts'
import type { Pet } from './pet.ts'
import { petOf } from './report.ts'

/** A resting cat moves for this long, and then costs no drawing until its mood changes. */
const RESTING_MOTION_MS = 5000
const MESSAGE_MS = 8000
const MARGIN = 24
const BUBBLE = { width: 440, height: 54 }

export class DesktopCat {
  readonly #context: FeatureContext
  #frames: (Frames & { key: string }) | undefined
  #mood = { name: '', since: 0 }

  constructor(context: FeatureContext) {
    this.#context = context
  }

  async draw({ screens, prefersReducedMotion, message, tell }: DesktopState): Promise<DesktopAdditions> {
    const { engine, env, config } = this.#context
    const { open } = await engine.snapshot('cached')
    const sessions = open.map(({ session }) => session)
    const pet = petOf(engine.perch, open)
    const now = this.#context.now()
    if (pet.mood !== this.#mood.name || now < this.#mood.since) this.#mood = { name: pet.mood, since: now }
    const stillAt = pet.mood === 'idle' || pet.mood === 'sleeping' ? this.#mood.since + RESTING_MOTION_MS : Infinity
    const isStill = now >= stillAt || (config().desktop.reducedMotion ?? prefersReducedMotion)
    const messageEndsAt = message ? message.at + MESSAGE_MS : 0

    const { place, showsCat = config().desktop.cat } = readChoices(env())
    const loop = showsCat ? this.#framesOf(pet, tell) : undefined
    const box = loop && catBox(screens, loop, place)
    let sprite: Sprite | null = null
    if (loop && box) {
      const named = namedInBubble(sessions, jumpTimes(engine.perch.store))
      const isTelling = message !== undefined && now < messageEndsAt
      const text = isTelling ? messageText(message.text) : bubbleText(sessions, now, named)
      const border = COLOURS[!isTelling && named && groupOf(named) === 'failed' ? 'failed' : 'waiting']
      sprite = {
        title: 'perch cat',
        box,
        frames: isStill ? loop.frames.slice(0, 1) : loop.frames,
        bubble: text ? { box: bubbleBox(screens, box), ...text, border, onClick: () => this.#jump(named, tell) } : null,
        // One that loops or has stalled is not on the round.
        onClick: () => this.#jump(sessions.some(needsUser) ? undefined : named, tell),
        onDrop: (place) => saveChoices(env(), { place }),
      }
    }
    const toggle = (): void => saveChoices(env(), { showsCat: !showsCat })
    return {
      menu: [
        { label: `Cat: level ${pet.level}` },
        { id: 'cat', label: 'Show the cat', checked: showsCat, onClick: toggle },
      ],
      sprite,
      redrawAt: Math.min(...[pet.moodUntil ?? Infinity, stillAt, messageEndsAt].filter((at) => at > now)),
    }
  }

  /** With no session, it goes round. */
  async #jump(session: OpenSession | undefined, tell: DesktopState['tell']): Promise<void> {
    const { ok, message } = await this.#context.sessions.act('jump', { session })
    if (!ok) tell(message)
  }

  #framesOf({ level, mood }: Pet, tell: DesktopState['tell']): Frames {
    const { perch } = this.#context.engine
    const key = JSON.stringify([level, mood, perch.config.pet.frames])
    if (this.#frames?.key === key) return this.#frames
    const frames = framesFor(perch, level, mood)
    if (frames.problem && frames.problem !== this.#frames?.problem) tell(frames.problem)
    this.#frames = { ...frames, key }
    return frames
  }
}

/** At `place`, or as near to it as today's screens allow. With no `place`, at the bottom right of the main screen. */
export function catBox(screens: Box[], size: Omit<Box, keyof Point>, place: Point | undefined): Box | undefined {
  const [main] = screens
  if (!main) return undefined
  const { width, height } = size
  const corner = { x: main.x + main.width - width - MARGIN, y: main.y + main.height - height - MARGIN }
  return onNearestScreen(screens, { ...(place ?? corner), width, height })?.box
}

/** Above the cat, or below it at the top of a screen. */
export function bubbleBox(screens: Box[], cat: Box): Box {
  const screen = onNearestScreen(screens, cat)?.screen ?? cat
  const y = cat.y - BUBBLE.height >= screen.y ? cat.y - BUBBLE.height : cat.y + cat.height
  const width = Math.min(BUBBLE.width, screen.width)
  return within(screen, { ...BUBBLE, width, x: cat.x + (cat.width - width) / 2, y })
}

function onNearestScreen(screens: Box[], box: Box): { screen: Box; box: Box } | undefined {
  const away = (moved: Box): number => Math.hypot(moved.x - box.x, moved.y - box.y)
  return screens.map((screen) => ({ screen, box: within(screen, box) })).sort((a, b) => away(a.box) - away(b.box))[0]
}

function within(screen: Box, box: Box): Box {
  const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most))
  const x = clamp(Math.round(box.x), screen.x, screen.x + screen.width - box.width)
  return { ...box, x, y: clamp(Math.round(box.y), screen.y, screen.y + screen.height - box.height) }
}

/** What the user chose with the mouse. It is kept apart from the config, which only they write. */
interface Choices {
  place: Point | undefined
  /** Undefined until the menu's switch is used. Until then the config decides. */
  showsCat: boolean | undefined
}

const choicesFile = (env: Environment): string => join(dataFolder(env), 'desktop.json')

function readChoices(env: Environment): Choices {
  const saved = readObject(choicesFile(env))
  const [x, y] = [number(saved?.x), number(saved?.y)]
  return {
    place: x === undefined || y === undefined ? undefined : { x, y },
    showsCat: typeof saved?.showsCat === 'boolean' ? saved.showsCat : undefined,
  }
}

function saveChoices(env: Environment, change: Partial<Choices>): void {
  const { place, showsCat } = { ...readChoices(env), ...change }
  writeFileAtomic.sync(choicesFile(env), JSON.stringify({ ...place, showsCat }), { mode: 0o600, fsync: false })
}
