// The notifications that are on the screen, and what a click on one does.

import { labelOf } from '../../clients/index.ts'
import type { SessionApi } from '../../engine/api.ts'
import type { Perch } from '../../engine/perch.ts'
import { nextInLine, type OpenSession } from '../../model/session.ts'
import { commandLine } from '../../model/shell.ts'
import { ownScript } from '../../system/places.ts'
import { programRunner } from '../../system/programs/runner.ts'
import { type Alert, sessionKey } from './alerts.ts'
import { mostUrgentFirst, type Notice, noticeOf } from './notice.ts'
import { senderFor } from './senders.ts'

export class Notifications {
  readonly #perch: Perch
  readonly #sessions: SessionApi
  readonly #onError: (error: unknown) => void
  readonly #shown = new Map<AbortController, Alert[]>()

  constructor(perch: Perch, sessions: SessionApi, onError: (error: unknown) => void) {
    this.#perch = perch
    this.#sessions = sessions
    this.#onError = onError
  }

  /** One notification for them all. It replaces those that said nothing else. */
  show(alerts: Alert[], open: OpenSession[]): void {
    const keys = keysOf(alerts)
    this.withdrawUnless((earlier) => keysOf(earlier).some((key) => !keys.includes(key)))
    const ordered = mostUrgentFirst(alerts)
    this.#send(noticeOf(ordered, labelOf, this.#perch.now(), open), ordered)
      .then((isClicked) => (isClicked ? this.#jump(ordered) : undefined))
      .catch(this.#onError)
  }

  withdrawUnless(isWanted: (alerts: Alert[]) => boolean): void {
    for (const [withdrawal, alerts] of this.#shown) if (!isWanted(alerts)) withdrawal.abort()
  }

  async #send(notice: Notice, alerts: Alert[]): Promise<boolean> {
    const { env, store, config } = this.#perch
    const argv = [process.execPath, ownScript(env), 'jump', '--', alerts[0]?.session.id ?? '']
    const jumpCommand = commandLine({ cwd: null, argv, variables: { PERCH_HOME: store.folder } }, env.platform)
    const withdrawal = new AbortController()
    const { signal } = withdrawal
    this.#shown.set(withdrawal, alerts)
    try {
      const notification = { ...notice, sound: config.notifications.sound, jumpCommand, signal }
      return await senderFor(env.platform)(notification, programRunner(env))
    } catch (error) {
      if (signal.aborted) return false
      throw error
    } finally {
      this.#shown.delete(withdrawal)
    }
  }

  async #jump(alerts: Alert[]): Promise<void> {
    const { sessions } = await this.#sessions.status()
    const named = sessions.filter((session) => keysOf(alerts).includes(sessionKey(session)))
    const session = nextInLine(named) ?? named[0]
    if (!session) return
    const { ok, message } = await this.#sessions.act('jump', { session })
    if (!ok) await this.#send({ title: 'perch', body: message }, alerts)
  }
}

const keysOf = (alerts: Alert[]): string[] => alerts.map(({ session }) => sessionKey(session))
