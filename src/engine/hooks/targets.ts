// The files that hooks go in.

import { join } from 'node:path'
import type { Client } from '../../clients/client.ts'
import { CLIENTS } from '../../clients/index.ts'
import type { Setup, Wiring } from '../../clients/wiring.ts'
import { Failure } from '../../model/errors.ts'
import type { Environment } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import { compareVersions, copiesOf, oldestVersion } from '../../system/programs/installed.ts'
import { hookCommand } from '../../system/spool/command.ts'
import { activeRoot, typedClient } from '../ingest/roots.ts'

const ROOT_VARIABLES = CLIENTS.flatMap(({ rootVariable }) => rootVariable ?? [])

export interface Target {
  client: Client
  wiring: Wiring
  scope: 'user' | 'project'
  file: string
  setup: Setup
}

/** The users' files of the clients named, or of every client that takes hooks. */
export async function userTargets(env: Environment, names: string[]): Promise<Target[]> {
  const named = names.map((name) => typedClient(name).name)
  const clients = CLIENTS.filter(({ name, wiring }) => (named.length > 0 ? named.includes(name) : wiring))
  return Promise.all(
    clients.map(async (client) => {
      if (!client.wiring) throw new Failure(`perch has no hooks for ${client.label}; it reads that client's files`)
      const { wiring } = await client.wiring()
      const setup = setupOf(env, client, wiring)
      return { client, wiring, scope: 'user', file: wiring.file(setup.root, env), setup }
    }),
  )
}

export function inProject(targets: Target[], dir: string): Target[] {
  return targets.flatMap((target) => {
    const { projectFile } = target.wiring
    return projectFile ? { ...target, scope: 'project', file: join(dir, projectFile) } : []
  })
}

export function isOnMachine({ wiring, setup }: Target): boolean {
  return statOf(setup.root) !== undefined || copiesOf(wiring.program, setup.env).length > 0
}

function setupOf(env: Environment, client: Client, wiring: Wiring): Setup {
  // Asked once, and only when it matters: it starts the client's program.
  let asked: { version: string | undefined } | undefined
  return {
    env,
    root: activeRoot(client, env),
    command: (options) => hookCommand(env, client.name, options),
    isAtLeast(version) {
      asked ??= { version: oldestVersion(wiring.program, env, ROOT_VARIABLES) }
      return asked.version === undefined ? undefined : compareVersions(asked.version, version) >= 0
    },
  }
}
