// Which session each running client has open. Nothing names it, so it is worked out from when files began.
import { join, resolve } from 'node:path'
import { time } from '../../model/json.ts'
import { comparable } from '../../model/paths.ts'
import type { Evidence } from '../../model/state.ts'
import { type Listed, lister, statOf } from '../../system/files.ts'
import type { Machine } from '../../system/machine.ts'
import type { Presence } from '../client.ts'
import { projectsOf } from './projects.ts'
import { linesOfLog, MOVE } from './prompt-log.ts'
import { headerOf, isSession, PROMPT_LOG, sessionSources } from './sources.ts'
import { statusOf } from './status.ts'

/** Some systems give a process's start to the second. */
const START_SLACK_MS = 1000
/** `/clear` has made its new file within this time. */
const CLEAR_MS = 15_000

interface Chat {
  id: string
  path: string
  bornAt: number
  changedAt: number
}

/** A command that takes a client to another session. */
interface Move {
  session: string
  clears: boolean
  at: number
}

export function openSessions(root: string, machine: Machine): Presence[] {
  const running = runningClients(root, machine)
  return [...new Set(running.map(({ cwd }) => cwd))].flatMap((cwd) => {
    const clients = running.filter((client) => client.cwd === cwd)
    const projects = projectsOf(root, cwd)
    const moves = projects.flatMap(movesIn)
    const all = chatsIn(projects, clients)
    let free = all
    // Those that name their session choose first.
    const names = ({ resumed }: Running): number => Number(all.some(({ id }) => id === resumed))
    return clients
      .toSorted((a, b) => names(b) - names(a))
      .flatMap((client) => {
        const held = chatsOf(client, free, moves)
        free = free.filter((chat) => !held.includes(chat))
        const chat = held.at(-1)
        const isOnly = all.every((other) => other === chat || other.changedAt < client.startedAt)
        return presenceOf(client, chat, clients.length === 1 && isOnly, machine)
      })
  })
}

/** Older versions write nothing before the first prompt. Until then a client is known by its pid. */
function presenceOf(
  { pid, cwd, startedAt }: Running,
  chat: Chat | undefined,
  isOnly: boolean,
  machine: Machine,
): Presence {
  const guess = (says: string): Evidence => ({ source: 'process', says: `pid ${pid} ${says}`, unsure: true })
  const open = { cwd, pid, attached: true, openedAt: startedAt, status: statusOf(pid, chat?.path, machine) }
  if (!chat) return { ...open, id: `pid-${pid}`, sources: [], evidence: [guess('has written to no session yet')] }
  const evidence = isOnly
    ? { source: 'process', says: `pid ${pid} runs in its folder, where no other session is in use` }
    : guess('runs in its folder, and the times fit this session')
  return { ...open, id: chat.id, sources: sessionSources(chat.id, chat.path), evidence: [evidence] }
}

/** The sessions that a client has been in, the present one last. */
function chatsOf(client: Running, free: Chat[], moves: Move[]): Chat[] {
  const held = [firstChat(client, free) ?? []].flat()
  for (const { session, clears, at } of moves) {
    if (at < client.startedAt || !held.some(({ id }) => id === session)) continue
    const others = free.filter((chat) => !held.includes(chat))
    const next = clears
      ? others.find(({ bornAt }) => bornAt > at - START_SLACK_MS && bornAt < at + CLEAR_MS)
      : lastChanged(free.filter((chat) => chat !== held.at(-1) && chat.bornAt < at && chat.changedAt > at))
    if (next) held.push(next)
  }
  return held
}

function firstChat({ startedAt, resumed }: Running, free: Chat[]): Chat | undefined {
  const isNew = ({ bornAt }: Chat): boolean => bornAt > startedAt - START_SLACK_MS
  if (!resumed) return free.find(isNew)
  const earlier = free.filter((chat) => !isNew(chat))
  const touched = earlier.filter(({ changedAt }) => changedAt > startedAt)
  const listed = resumed === 'latest' ? earlier.at(-1) : earlier[Number(resumed) - 1]
  const named = free.find(({ id }) => id === resumed)
  return named ?? (listed && touched.includes(listed) ? listed : (lastChanged(touched) ?? listed))
}

function lastChanged(chats: Chat[]): Chat | undefined {
  return chats.toSorted((a, b) => a.changedAt - b.changedAt).at(-1)
}

/** Those that the clients may have open, oldest first. Of a session's copies, the one written last. */
function chatsIn(projects: string[], clients: Running[]): Chat[] {
  const since = Math.min(...clients.map(({ startedAt, resumed }) => (resumed ? 0 : startedAt - START_SLACK_MS)))
  const chats = projects
    .flatMap((project) => lister()(join(project, 'chats')))
    .flatMap((file) => (isSession(file) && chatAt(file, since)) || [])
    .sort((a, b) => a.changedAt - b.changedAt || a.path.localeCompare(b.path))
  return [...new Map(chats.map((chat) => [chat.id, chat])).values()].sort((a, b) => a.bornAt - b.bornAt)
}

function chatAt({ path }: Listed, since: number): Chat | undefined {
  const changedAt = statOf(path)?.mtimeMs ?? 0
  if (changedAt <= since) return undefined
  const field = headerOf(path)
  const [id, bornAt] = [field('sessionId'), time(field('startTime'))]
  return id && bornAt && field('kind') !== 'subagent' ? { id, path, bornAt, changedAt } : undefined
}

/** `logs.json` has all that was typed, under the id that its client began with. */
function movesIn(project: string): Move[] {
  return (linesOfLog(join(project, PROMPT_LOG)) ?? []).flatMap(({ session, text, at }) => {
    const command = MOVE.exec(text)?.[1]
    return command ? { session, clears: command === 'clear' || command === 'new', at } : []
  })
}

// The running clients. Each is a Node program that starts a second copy of itself, and keeps no pid file.

const RUNTIME = /^(?:node|nodejs|MainThread|node-MainThread|bun|gemini)$/
const SCRIPT = /(?:^|[/\\])(?:gemini(?:\.js)?|gemini-cli[/\\]dist[/\\]index\.js)$/
const NO_SESSION = /^(?:mcp|extensions?|skills?|hooks?|--list-.*|--version|--help)$/
const SUBCOMMAND = /^(?:-.*|add|remove|list|(?:un)?install|update|enable|disable|link|new|validate|config|migrate)$/

interface Running {
  pid: number
  cwd: string
  startedAt: number
  /** What `--resume` names: an id, a number or `latest`. */
  resumed: string | undefined
}

/** Those that keep their sessions under `root`, oldest first. */
function runningClients(root: string, machine: Machine): Running[] {
  const copies = machine
    .processes()
    .filter(({ name }) => RUNTIME.test(name))
    .flatMap((process) => {
      const args = argumentsOf(machine.commandLine(process.pid))
      return args && hasSession(args, machine) ? { ...process, args } : []
    })
  const isLauncher = ({ pid, args }: (typeof copies)[number]): boolean =>
    copies.some((child) => child.parent === pid && String(child.args) === String(args))
  return copies
    .filter((copy) => !isLauncher(copy))
    .flatMap(({ pid, startedAt, args }) => {
      const cwd = machine.workingFolder(pid)
      const { GEMINI_CLI_HOME, HOME } = machine.variables(pid, ['GEMINI_CLI_HOME', 'HOME'])
      const home = GEMINI_CLI_HOME || HOME
      if (!cwd || (home && comparable(join(resolve(cwd, home), '.gemini')) !== comparable(root))) return []
      return { pid, cwd, startedAt: startedAt ?? 0, resumed: resumedBy(args) }
    })
    .sort((a, b) => a.startedAt - b.startedAt)
}

/** Where a prompt comes as several words, its first may be a command's name: `gemini "hooks are slow"`. */
function hasSession([first = '', second]: string[], { splitsArguments }: Machine): boolean {
  const isPrompt = splitsArguments && !first.startsWith('-') && second !== undefined && !SUBCOMMAND.test(second)
  return isPrompt || !NO_SESSION.test(first)
}

/** Undefined for another program. */
function argumentsOf(line: string[]): string[] | undefined {
  const script = SCRIPT.test(line[0] ?? '') ? 0 : line.findIndex((word, index) => index > 0 && !word.startsWith('-'))
  return SCRIPT.test(line[script] ?? '') ? line.slice(script + 1) : undefined
}

function resumedBy(args: string[]): string | undefined {
  const words = args.flatMap((word) => word.split(/(?<=^--resume|^-r)=/))
  const flag = words.findIndex((word) => word === '--resume' || word === '-r')
  if (flag < 0) return undefined
  const value = words[flag + 1]
  return value && !value.startsWith('-') ? value : 'latest'
}
