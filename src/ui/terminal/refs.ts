// Which sessions a ref may mean: a number, an id or the start of one, a branch or a worktree, or words, in that order.

import { join } from 'node:path'
import type { Filter, SearchRequest, SessionName } from '../../engine/api.ts'
import { Failure, UsageError } from '../../model/errors.ts'
import { isAmong, isSameSession, type OpenSession, type Session } from '../../model/session.ts'
import { isCheckoutNamed } from '../../model/state-words.ts'
import { plural } from '../../model/text.ts'
import { type Environment, expandPath } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import { checkoutOf } from '../../system/git.ts'
import { realFolder } from '../../system/places.ts'
import { ANCHORED } from '../search-options.ts'
import type { Input } from './command.ts'
import { lastList } from './session-list.ts'

export type Asking = Pick<Input, 'env' | 'sessions'>

export interface Choosing {
  /** The history has just been read. */
  cached?: boolean
  /** Those that the command is about. Where any of them fits, no other counts. */
  among?: SessionName[]
  /** It acts on open sessions, so their own numbers outrank a list that is old or lacks the number. */
  isForOpen?: boolean
  /** One open session is not taken for the old ones of its branch. */
  isStrict?: boolean
  /** It has no terminal's list, and finds a hidden session only by its whole id. */
  isAgent?: boolean
  client?: string | undefined
}

export interface Candidates {
  /** None, the one, or the first few of many. */
  found: Session[]
  /** `list` is a number in this terminal's list, and `number` an open session's own. A `guess` is only offered. */
  by: 'list' | 'number' | 'id' | 'checkout' | 'words' | 'guess'
}

const CANDIDATES_SHOWN = 10
/** By then the user has more likely read the number in another pane, or on the page. */
const LIST_IN_MIND_MS = 10 * 60_000
/** A longer number is more likely the start of an id. */
const SHORT_NUMBER = /^[1-9]\d{0,2}$/
/** "add" and "face" are words before they are the start of an id. */
const looksLikeId = (ref: string): boolean => /^\S+$/.test(ref) && /\d|.{8}/.test(ref)

export async function sessionsCalled(input: Asking, typed: string, choosing: Choosing = {}): Promise<Candidates> {
  const ref = typed.trim().replace(/^\[(\d+)\]$/, '$1')
  if (!ref) throw new UsageError('a session cannot be named by an empty word')
  const lookup = new Lookup(input, choosing)
  const numbered = await lookup.byNumber(ref)
  if (numbered) return numbered
  const withId = await lookup.byId(ref)
  if (withId.length > 0 && (looksLikeId(ref) || withId.some(({ id }) => id === ref))) return { found: withId, by: 'id' }
  const inCheckout = await lookup.byCheckout(ref)
  if (inCheckout.length > 0 || /^(?:\.{1,2}|~)(?:$|[/\\])/.test(ref)) return { found: inCheckout, by: 'checkout' }
  const worded = await lookup.byWords(ref)
  if (withId.length === 0) return worded
  const others = worded.by === 'guess' ? [] : worded.found.filter((each) => !isAmong(withId, each))
  return { found: lookup.preferred([...withId, ...others]), by: others.length > 0 ? 'words' : 'id' }
}

/** The ways to look for one ref. Only the first search brings the history up to date. */
class Lookup {
  readonly #input: Asking
  readonly #choosing: Choosing
  #isRead: boolean

  constructor(input: Asking, choosing: Choosing) {
    this.#input = input
    this.#choosing = choosing
    this.#isRead = choosing.cached ?? false
  }

  async byNumber(ref: string): Promise<Candidates | undefined> {
    if (!/^[1-9]\d*$/.test(ref)) return undefined
    const { isAgent, isForOpen } = this.#choosing
    const last = isAgent ? undefined : lastList(this.#input.env)
    const isInMind = last?.sessions.has(Number(ref)) && Date.now() - last.shownAt < LIST_IN_MIND_MS
    const list = isForOpen && !isInMind ? undefined : last
    const entry = list?.sessions.get(Number(ref))
    const listed = entry ? (await this.byId(entry.id)).filter((each) => isSameSession(each, entry)) : []
    if (listed.length > 0) return { found: listed, by: 'list' }
    const isOwn = !list || list.isStatus
    const open = isOwn && !entry ? (await this.#open(!isAgent)).filter(({ number }) => number === Number(ref)) : []
    if (open.length > 0) return { found: open, by: 'number' }
    if (!SHORT_NUMBER.test(ref)) return undefined
    if (isAgent) throw new Failure(`no open session has the number ${ref}`)
    const why = entry
      ? 'that session is gone'
      : isOwn
        ? 'no open session has that number. Run `perch find` or `perch status`'
        : `the last list had ${plural(list.sessions.size, 'session')}. \`perch status\` lists the open ones`
    throw new Failure(`there is no [${ref}] in this terminal: ${why}`)
  }

  /** An open session is in no search before its first prompt. */
  async byId(id: string): Promise<Session[]> {
    const all = !this.#choosing.isAgent
    const { found } = await this.#search({ id, all })
    const begun = this.#ofClient([...found, ...(await this.#open(all)).filter((each) => each.id.startsWith(id))])
    const whole = begun.filter((each) => each.id === id)
    return this.preferred(whole.length > 0 ? whole : begun)
  }

  async byCheckout(ref: string): Promise<Session[]> {
    const checkout = { name: ref.replace(/(?<=.)[/\\]+$/, ''), path: checkoutAt(this.#input.env, ref) }
    const stored = await this.#searchAmong({ filter: { checkout } })
    const isThere = (session: OpenSession): boolean => {
      const top = session.worktree ?? session.projectPath
      return isCheckoutNamed(session, checkout.name) || (!!top && !!checkout.path && realFolder(top) === checkout.path)
    }
    const open = this.#ofClient(await this.#open(false)).filter(isThere)
    const found = this.preferred([...open, ...stored.found])
    const [only, ...more] = found.filter((each) => isAmong(open, each))
    return only && more.length === 0 && !this.#choosing.isStrict ? [only] : found
  }

  async byWords(query: string): Promise<Candidates> {
    const { found, isGuess } = await this.#searchAmong({ query, everyWord: true })
    const titled = found.filter(({ title }) => title?.toLowerCase() === query.toLowerCase())
    return { found: titled.length > 0 ? titled : found, by: isGuess ? 'guess' : 'words' }
  }

  /** Each once, and only those that the command is about if there are any. */
  preferred(sessions: Session[]): Session[] {
    const once = sessions.filter((session, index) => !isAmong(sessions.slice(0, index), session))
    const wanted = once.filter((session) => isAmong(this.#choosing.among ?? [], session))
    return (wanted.length > 0 ? wanted : once).slice(0, CANDIDATES_SHOWN)
  }

  #ofClient<Each extends Session>(sessions: Each[]): Each[] {
    const { client } = this.#choosing
    return sessions.filter((each) => !client || each.client === client)
  }

  async #open(all: boolean): Promise<OpenSession[]> {
    return (await this.#input.sessions.status({ all, cached: this.#isRead })).sessions
  }

  async #searchAmong(request: Pick<SearchRequest, 'query' | 'filter' | 'everyWord'>) {
    const { among, client } = this.#choosing
    const within = (more: Filter) => this.#search({ ...request, filter: { ...request.filter, client, ...more } })
    const wanted = among && (await within({ only: among.map(({ client, id }) => ({ client, id })) }))
    if (wanted?.found.length && !wanted.isGuess) return wanted
    // A session with every word outranks a guess among those that the command is about.
    const any = await within({})
    return wanted?.found.length && any.isGuess ? wanted : any
  }

  async #search(request: Omit<SearchRequest, 'limit'>) {
    const result = await this.#input.sessions.search({ ...request, cached: this.#isRead, limit: CANDIDATES_SHOWN })
    this.#isRead = true
    return result
  }
}

/** The top of the checkout that a path is in. Without `./` or the like, only the top itself is taken for a path. */
function checkoutAt(env: Environment, ref: string): string | undefined {
  const isPath = ANCHORED.test(ref)
  if (!isPath && !/[/\\]/.test(ref)) return undefined
  const path = realFolder(expandPath(env, ref))
  if (!isPath) return statOf(join(path, '.git')) ? path : undefined
  const checkout = checkoutOf(path, realFolder(env.home))
  return checkout?.worktree ?? checkout?.repository ?? path
}
