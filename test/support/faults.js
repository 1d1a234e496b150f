// A generated history with two stores: one that meets a fault, and one that does not.
import { execFileSync, spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../../scripts/lib/checkout.mjs'
import { openPerch } from '../../src/engine/perch.ts'
import { search } from '../../src/engine/search/search.ts'
import { conversationOf } from '../../src/engine/sessions/conversation.ts'
import { verify } from '../../src/engine/store/repair.ts'
import { sessionNamed } from '../../src/engine/store/sessions.ts'
import { parseSearch } from '../../src/ui/search-options.ts'
import { ageCat, catAnswers } from '../features/pet/faults.js'
import { CLI, createSandbox, EXTENSIONS, IS_LONG } from './perch.js'

export const PATIENCE = { timeout: IS_LONG ? 3_600_000 : 180_000 }

/** Large enough to be read on workers. */
export function generatedHome({ sessions = 60, ...options } = {}) {
  const sandbox = createSandbox(options)
  const generator = join(root, 'bench/history/generate.mjs')
  execFileSync(process.execPath, [generator, sandbox.home, '--sessions', `${sessions}`, '--seed', '4'], { env: {} })
  const { needles } = JSON.parse(readFileSync(join(sandbox.home, 'truth.json'), 'utf8'))
  return { ...sandbox, queries: ['the', ...needles.map(({ query }) => query)] }
}

/** Later than any command of a test, since the cat's clock never goes back. */
const SOON = Date.now() + 6 * 3_600_000

const opened = ({ home, env }) => openPerch({ home, platform: process.platform, variables: env }, EXTENSIONS)

export function withFolder(sandbox, name) {
  const env = { ...sandbox.env, PERCH_HOME: join(sandbox.home, name) }
  return { ...sandbox, env, run: (...args) => sandbox.runWith({ env }, ...args) }
}

/** The same home with a store of its own, whose cat is old enough for the whole history to count. */
export function withStore(sandbox, name) {
  const own = withFolder(sandbox, name)
  const { store } = opened(own)
  ageCat(store)
  store.close()
  return own
}

/** All that the store says, with long texts as digests so that a difference can be read. */
export function answersOf(sandbox, now = SOON) {
  const perch = { ...opened(sandbox), now: () => now }
  const find = (query) => search(perch, parseSearch({ query, limit: '9999' }, perch.env, now), []).found
  try {
    verify(perch.store)
    const sessions = find('').map((session) => {
      const conversation = conversationOf(perch, sessionNamed(perch.store, session.client, session.id).key)
      const digest = createHash('sha1').update(JSON.stringify(conversation)).digest('hex')
      return [session.id, { ...session, messages: conversation.messages.length, digest }]
    })
    const matches = (sandbox.queries ?? []).map((query) => [
      query,
      find(query)
        .map(({ id }) => id)
        .sort(),
    ])
    const cat = catAnswers(perch)
    perch.store.value('PRAGMA wal_checkpoint(TRUNCATE)')
    return { sessions: Object.fromEntries(sessions), matches: Object.fromEntries(matches), ...cat }
  } finally {
    perch.store.close()
  }
}

export function start({ env }, args, program = CLI) {
  const child = spawn(process.execPath, [program, ...args], { env, stdio: ['ignore', 'pipe', 'pipe'] })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (text) => {
      output[name] += text
    })
  }
  return { child, ended: once(child, 'close').then(([status, signal]) => ({ status, signal, ...output })) }
}
