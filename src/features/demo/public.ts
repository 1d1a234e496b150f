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
import { type Action, ROLES } from './story.ts'

export interface Stage {
  engine: Engine
  /** The repository to show first. */
  dir: string
  /** Sets the open sessions moving, and gives the function that stops them. */
  start(): () => void
}

const MINUTE_MS = 60_000
const FILES_AGE_MS = 30 * 24 * 60 * MINUTE_MS

/** `home` is an empty folder. None of the user's variables is kept, since one may name a real store. */
export async function setStage(home: string, { env: { platform, bundle }, engine: openEngine }: Input): Promise<Stage> {
  const env = { home, platform, bundle, variables: {} }
  // Nobody should be alerted to made-up work.
  writeAt(configFile(env), JSON.stringify({ notifications: { desktop: false } }), Date.now())
  const engine = await openEngine({ log: warn }, env)
  const { perch } = engine
  const folderOf = ({ name }: Project): string => join(home, 'code', name)
  for (const project of [BOOKSHOP, NEWSLETTER]) {
    for (const file of project.files) writeAt(join(folderOf(project), file), '', Date.now() - FILES_AGE_MS)
    if (project.plan) writeAt(join(folderOf(project), 'PLAN.md'), project.plan, Date.now())
  }

  const open: { actor: Actor; root: Root; loop: Action[] }[] = []
  for (const { writer, project, branch = 'main', minutesAgo, past, loop } of ROLES) {
    const root = perch.roots.find(({ client }) => client.name === WRITERS[writer].client)
    if (!root) continue
    let clock = Date.now() - minutesAgo * MINUTE_MS
    const session = { id: randomUUID(), cwd: folderOf(project), branch, startedAt: clock }
    const actor = new Actor(WRITERS[writer], root.path, session)
    for (const ms of actor.play(past, () => clock)) clock += ms
    if (loop) open.push({ actor, root, loop })
  }
  perch.roots = perch.roots.map((root) => {
    const presence = async () => open.filter((each) => each.root === root).map(({ actor }) => actor.presence)
    return { ...root, client: { ...root.client, presence } }
  })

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
