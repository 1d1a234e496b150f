// Plays one made-up session: appends to its transcript and writes its files, as an agent would.
import { randomUUID } from 'node:crypto'
import { appendFileSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Presence, Source } from '../../clients/client.ts'
import type { Call, MadeUpSession, Moment, Writer } from '../../clients/made-up.ts'
import type { Todo } from '../../model/events.ts'
import type { ClientStatus } from '../../model/state.ts'
import { readText } from '../../system/files.ts'
import { nextText } from './code.ts'
import type { Action } from './story.ts'

const BEAT_MS = 1200
const EVIDENCE = { source: 'demo', says: 'it is made up' }

export function writeAt(path: string, text: string, at: number): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
  utimesSync(path, at / 1000, at / 1000)
}

export class Actor {
  readonly #writer: Writer
  readonly #root: string
  readonly #session: MadeUpSession
  readonly #sources = new Map<string, Source>()
  #signal: ClientStatus | null = null
  #openedAt: number

  constructor(writer: Writer, root: string, session: MadeUpSession) {
    this.#writer = writer
    this.#root = root
    this.#session = session
    this.#openedAt = session.startedAt
  }

  get presence(): Presence {
    const { id, cwd } = this.#session
    const openedAt = this.#openedAt
    const sources = [...this.#sources.values()]
    return { id, cwd, openedAt, sources, pid: null, attached: true, evidence: [EVIDENCE], status: () => this.#signal }
  }

  /** Yields each wait, in milliseconds, so that the past can be played with no waiting. */
  *play(actions: Action[], now: () => number): Generator<number> {
    const { cwd } = this.#session
    for (const action of actions) {
      if ('prompt' in action) this.#record({ type: 'prompt', text: action.prompt }, now())
      else if ('reply' in action) this.#record({ type: 'reply', text: action.reply }, now())
      else if ('failure' in action) this.#record({ type: 'failure', text: action.failure }, now())
      else if ('ask' in action) this.#ask(action.ask, now())
      else if ('reopen' in action) this.#openedAt = now()
      else if ('delegate' in action) this.#record({ type: 'prompt', text: action.delegate }, now(), randomUUID())
      else if ('task' in action) markTask(join(cwd, 'PLAN.md'), action.task, action.mark, now())
      else if ('rest' in action) yield action.rest * 1000
      else if ('todos' in action) yield* this.#call({ todos: todosAt(action.todos, action.at) }, 0, now)
      else if ('read' in action) yield* this.#call({ read: join(cwd, action.read) }, BEAT_MS, now)
      else if ('edit' in action) yield* this.#call(editOf(cwd, action.edit, action.adds), BEAT_MS, now)
      else {
        if (action.needsPermission) {
          this.#signal = { state: 'waiting', reason: 'permission', since: now(), evidence: EVIDENCE }
        }
        yield* this.#call({ run: action.run, fails: action.fails }, (action.seconds ?? 5) * 1000, now)
      }
    }
  }

  /** Nobody answers. */
  #ask(question: string, at: number): void {
    this.#signal = { state: 'waiting', reason: 'question', since: at, evidence: EVIDENCE }
    this.#record({ type: 'called', id: randomUUID(), call: { ask: question } }, at)
  }

  *#call(call: Call, ms: number, now: () => number): Generator<number> {
    const id = randomUUID()
    this.#record({ type: 'called', id, call }, now())
    yield ms
    this.#signal = null
    if ('edit' in call) writeAt(call.edit, call.after, now())
    this.#record({ type: 'returned', id, call }, now())
    yield BEAT_MS
  }

  #record(moment: Moment, at: number, agent?: string): void {
    const session = { ...this.#session, agent }
    const source = this.#writer.source(this.#root, session)
    const header = this.#sources.has(source.path) ? [] : this.#writer.header(session)
    const timestamp = new Date(at).toISOString()
    const records = [...header, ...this.#writer.records(session, moment)]
    mkdirSync(dirname(source.path), { recursive: true })
    appendFileSync(source.path, records.map((record) => `${JSON.stringify({ timestamp, ...record })}\n`).join(''))
    this.#sources.set(source.path, source)
  }
}

function editOf(cwd: string, file: string, adds: string | undefined): Call {
  const before = readText(join(cwd, file)) ?? ''
  return { edit: join(cwd, file), before, after: adds ? before + adds : nextText(file, before) }
}

function todosAt(contents: string[], current: number): Todo[] {
  return contents.map((content, index) => ({
    content,
    status: index < current ? 'completed' : index === current ? 'in_progress' : 'pending',
  }))
}

function markTask(plan: string, id: string, mark: string, at: number): void {
  const lines = readFileSync(plan, 'utf8').split('\n')
  const marked = lines.map((line) => (line.endsWith(`{#${id}}`) ? line.replace(/\[.]/, `[${mark}]`) : line))
  writeAt(plan, marked.join('\n'), at)
}
