// Turns the daemon's view of now into what a host draws.
import { join } from 'node:path'
import type { Perch } from '../../engine/perch.ts'
import type { Notice } from '../../features/notify/notice.ts'
import { type Frames, framesFor } from '../../features/pet/frames.ts'
import type { Pet } from '../../features/pet/pet.ts'
import { countByGroup, type OpenSession } from '../../model/session.ts'
import { remark, whoWaits } from './bubble.ts'
import { readChoices } from './choices.ts'
import { bubbleBox, catBox } from './layout.ts'
import { menuOf, type Switches } from './menu.ts'
import type { Box, Scene } from './protocol.ts'
import { trayDrawer } from './tray.ts'

/** A resting cat moves for this long, and then nothing is drawn until its mood changes. */
const SETTLE_MS = 5000
const REMARK_MS = 8000

export class Stage {
  screens: Box[] = []
  /** The system's setting. */
  reducedMotion = false
  readonly #perch: Perch
  readonly #trayOf: ReturnType<typeof trayDrawer>
  readonly #complain: (problem: string) => void
  #look: (Frames & { key: string }) | undefined
  #mood = { name: '', since: 0 }
  #remark: { notice: Notice; until: number } | undefined

  constructor(perch: Perch, complain: (problem: string) => void) {
    this.#complain = complain
    this.#perch = perch
    this.#trayOf = trayDrawer(join(perch.store.folder, 'icons'))
  }

  say(message: string): void {
    this.#remark = { notice: remark(message), until: this.#perch.now() + REMARK_MS }
  }

  /** `changesAt` is when time alone will change the scene. */
  compose(sessions: OpenSession[], pet: Pet, on: Switches): { scene: Scene; changesAt: number } {
    const now = this.#perch.now()
    const { tray, reducedMotion } = this.#perch.config.desktop
    if (pet.mood !== this.#mood.name || now < this.#mood.since) this.#mood = { name: pet.mood, since: now }
    if (this.#remark && this.#remark.until <= now) this.#remark = undefined
    const stillAt = pet.mood === 'idle' || pet.mood === 'sleeping' ? this.#mood.since + SETTLE_MS : Infinity
    const isStill = now >= stillAt || (reducedMotion ?? this.reducedMotion)
    const look = on.cat ? this.#lookOf(pet) : undefined
    const box = look && catBox(this.screens, look, readChoices(this.#perch).place)
    const notice = this.#remark?.notice ?? whoWaits(sessions)
    const scene = {
      menu: menuOf(sessions, pet.level, on),
      tray: tray ? this.#trayOf(countByGroup(sessions)) : null,
      cat: look && box ? { box, frames: isStill ? look.frames.slice(0, 1) : look.frames } : null,
      bubble: box && notice ? { box: bubbleBox(this.screens, box), ...notice } : null,
    }
    const times = [pet.moodUntil ?? Infinity, stillAt, this.#remark?.until ?? Infinity]
    return { scene, changesAt: Math.min(...times.filter((at) => at > now)) }
  }

  #lookOf({ level, mood }: Pet): Frames {
    const key = JSON.stringify([level, mood, this.#perch.config.pet.frames])
    if (this.#look?.key === key) return this.#look
    const look = framesFor(this.#perch, level, mood)
    if (look.problem && look.problem !== this.#look?.problem) this.#complain(look.problem)
    this.#look = { ...look, key }
    return look
  }
}
