// Shows a notification, and jumps to the terminal that perch itself runs in.

import { setTimeout as sleep } from 'node:timers/promises'
import { currentMachine } from '../../../engine/perch.ts'
import { currentFolder, type Environment } from '../../../system/environment.ts'
import { hasDisplay } from '../../../system/programs/desktop.ts'
import { programRunner } from '../../../system/programs/runner.ts'
import { appOf } from '../../../terminals/app.ts'
import { focus } from '../../../terminals/focus.ts'
import { senderFor } from '../../notify/public.ts'
import { failed, type Outcome, passed, skipped } from './check.ts'

/** A sender may wait for a click, so one that has not failed by now has shown it. */
const SHOWN_MS = 4000

export async function tryNotification(env: Environment): Promise<Outcome> {
  if (!hasDisplay(env)) return skipped('there is no display')
  const withdrawal = new AbortController()
  const notice = { title: 'perch self-test', body: 'Notifications work: "café" & <猫>' }
  const notification = { ...notice, sound: false, jumpCommand: 'exit', signal: withdrawal.signal }
  try {
    await Promise.race([senderFor(env.platform)(notification, programRunner(env)), sleep(SHOWN_MS, 0, { ref: false })])
  } finally {
    withdrawal.abort()
  }
  return passed(`the system took it. If you did not see "${notice.title}", its settings hide it`)
}

export async function tryJump(env: Environment): Promise<Outcome> {
  const { platform, variables } = env
  const machine = await currentMachine(env)
  const app = appOf(machine, process.pid, platform)
  if (!app) return skipped('this does not run in a terminal')
  const desktop = { platform, path: variables.PATH, machine, run: programRunner(env) }
  const { reached, notes } = await focus(desktop, process.pid, currentFolder() ?? null)
  // Not where it went, which may hold a session's or a project's name.
  const name = app.name ?? `this ${app.kind}`
  const why = notes.length > 0 ? `: ${notes.join('; ')}` : ''
  if (reached === 'exact') return passed(`went to this very place in ${name}${why}`)
  if (reached === 'window') return passed(`raised this window of ${name}, but not this pane${why}`)
  if (reached === 'near') return passed(`raised ${name}, but not this pane${why}`)
  return hasDisplay(env) ? failed(`could not raise ${name}${why}`) : skipped('there is no display')
}
