// A made-up home folder, and a perch that knows nothing else. Only the running processes are faked.

import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { WRITERS } from '../../clients/made-up.ts'
import { configFile } from '../../engine/config.ts'
import type { Engine } from '../../engine/engine.ts'
import type { Root } from '../../engine/ingest/roots.ts'
import type { Input } from '../../ui/terminal/command.ts'
import { warn } from '../../ui/terminal/output.ts'
import { Actor, writeAt } from './actor.ts'
import { BOOKSHOP, NEWSLETTER, type Project } from './projects.ts'
import { commitFiles, MAIN_BRANCH } from './repository.ts'
import { type Action, ROLES, type Role } from './story.ts'

export interface Stage {
  engine: Engine
  /** The repository to show first. */
  dir: string
  /** Sets the open sessions moving, and gives the function that stops them. */
  start(): () => void
}

const NO_JUMP = { ok: true, message: 'This is a demo. For a real session, Jump raises its terminal.' }
const MINUTE_MS = 60_000
const COMMIT_AGE_MS = 60 * MINUTE_MS
const FILES_AGE_MS = 30 * 24 * 60 * MINUTE_MS

/** `home` is an empty folder. Of the user's variables only PATH is kept, to find git: another may name a real store. */
export async function setStage(
  home: string,
  { env: { platform, bundle, variables }, engine: openEngine }: Input,
): Promise<Stage> {
  const env = { home, platform, bundle, variables: { PATH: variables.PATH } }
  // Nobody should be alerted to made-up work.
  writeAt(configFile(env), JSON.stringify({ notifications: { desktop: false } }), Date.now())
  const engine = await openEngine({ log: warn }, env)
  const { perch } = engine
  const folderOf = ({ name }: Project, branch?: string): string =>
    join(home, 'code', branch ? `${name}-${branch}` : name)
  const open: { actor: Actor; root: Root; loop: Action[] }[] = []
  function playPast({ writer, project, branch, minutesAgo, past, loop }: Role): void {
    const root = perch.roots.find(({ client }) => client.name === WRITERS[writer].client)
    if (!root) return
    let clock = Date.now() - minutesAgo * MINUTE_MS
    const session = {
      id: randomUUID(),
      cwd: folderOf(project, branch),
      branch: branch ?? MAIN_BRANCH,
      startedAt: clock,
    }
    const actor = new Actor(WRITERS[writer], root.path, session)
    for (const ms of actor.play(past, () => clock)) clock += ms
    if (loop) open.push({ actor, root, loop })
  }

  for (const project of [BOOKSHOP, NEWSLETTER]) {
    const folder = folderOf(project)
    const roles = ROLES.filter((role) => role.project === project).sort((a, b) => b.minutesAgo - a.minutesAgo)
    for (const file of project.files) writeAt(join(folder, file), '', Date.now() - FILES_AGE_MS)
    if (project.plan) writeAt(join(folder, 'PLAN.md'), project.plan, Date.now())
    // What the ended sessions wrote is committed, and every worktree starts from that.
    for (const role of roles.filter(({ loop }) => !loop)) playPast(role)
    const tracked = project.plan ? [...project.files, 'PLAN.md'] : project.files
    const repository = commitFiles(folder, tracked, Date.now() - COMMIT_AGE_MS)
    for (const branch of new Set(roles.flatMap((role) => role.branch ?? []))) {
      repository.addWorktree(folderOf(project, branch), branch)
    }
    for (const role of roles.filter(({ loop }) => loop)) playPast(role)
  }
  perch.roots = perch.roots.map((root) => {
    const presence = async () => open.filter((each) => each.root === root).map(({ actor }) => actor.presence)
    return { ...root, client: { ...root.client, presence } }
  })
  const act = engine.act.bind(engine)
  engine.act = (name, input) => (name === 'jump' ? Promise.resolve(NO_JUMP) : act(name, input))

  function start(): () => void {
    const stops = open.filter(({ loop }) => loop.length > 0).map(({ actor, loop }) => repeat(actor, loop))
    return () => {
      for (const stop of stops) stop()
    }
  }
  return { engine, dir: folderOf(BOOKSHOP), start }
}

function repeat(actor: Actor, loop: Action[]): () => void {
  let waits = actor.play(loop, Date.now)
  let timer: NodeJS.Timeout
  function advance(): void {
    const { done, value } = waits.next()
    if (done) waits = actor.play(loop, Date.now)
    timer = setTimeout(advance, done ? 0 : value)
  }
  advance()
  return () => clearTimeout(timer)
}
