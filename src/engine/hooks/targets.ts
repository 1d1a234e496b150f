// The settings files that hooks go in, and what installing and uninstalling do to each.

import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import type { Client } from '../../clients/client.ts'
import { CLIENTS } from '../../clients/index.ts'
import type { Setup, Wiring } from '../../clients/wiring.ts'
import { OWN_FILE_MARK } from '../../clients/wiring.ts'
import { Failure } from '../../model/errors.ts'
import { dataFolder, type Environment } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import { compareVersions, copiesOf, oldestVersion } from '../../system/programs/installed.ts'
import { type Original, wiredEvents, withEntries, withoutEntries } from '../../system/settings/hook-entries.ts'
import { keepOriginal, originalOf } from '../../system/settings/originals.ts'
import { hookCommand, isPerchHook } from '../../system/spool/command.ts'
import type { Content, Edit } from '../../system/user-file.ts'
import { ownerOf } from '../../system/wsl/settings.ts'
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

const textOf = (content: Content): string | undefined =>
  content && new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(content)

const contentOf = (text: string | undefined): Content => (text === undefined ? undefined : Buffer.from(text))

/** Throws, with the cause, for a file that perch cannot make sense of. */
export function holdsHooks({ wiring }: Target, content: Content): boolean {
  const text = textOf(content)
  if (wiring.kind === 'merged') return wiredEvents(text).length > 0
  return text !== undefined && (text.includes(OWN_FILE_MARK) || isPerchHook(text.replaceAll('\\"', '"')))
}

export function installEdit(target: Target): Edit {
  const { wiring, file, setup } = target
  return {
    path: file,
    change(before) {
      const owner = otherOwner(target)
      if (owner)
        throw new Error(`${owner} uses it too, and could not run this side's hooks. Install them from ${owner}`)
      if (wiring.kind === 'merged')
        return contentOf(
          withEntries(textOf(before), wiring.entries(setup), wiring.defaults ?? {}, original(target, before)),
        )
      if (before && !holdsHooks(target, before)) throw new Error('perch did not write it')
      return contentOf(wiring.text(setup))
    },
    prepare: (before) => keepOriginal(setup.env, file, original(target, before)),
  }
}

export function uninstallEdit(target: Target): Edit {
  // The hooks in a file that is shared with the other side of WSL may be that side's.
  const areTheirs = (before: Content): boolean =>
    !!otherOwner(target) && !textOf(before)?.includes(dataFolder(target.setup.env))
  return {
    path: target.file,
    change: (before) => (areTheirs(before) ? before : contentOf(original(target, before).text)),
  }
}

/** The other side of WSL, if the file is its user's. A project's file is of neither side. */
export function otherOwner({ scope, file, setup }: Target): string | undefined {
  return scope === 'user' ? ownerOf(file, setup.env) : undefined
}

/** The file as it is now, less what perch added. */
function original(target: Target, content: Content): Original {
  const { wiring, file, setup } = target
  if (!holdsHooks(target, content)) return { text: textOf(content) }
  if (wiring.kind === 'own') return { text: undefined }
  const recorded = originalOf(setup.env, file)
  const text = withoutEntries(textOf(content), wiring.defaults ?? {}, recorded)
  // A repository that was moved has no record. Its file, with nothing else in it, was made for the hooks.
  const wasMade = !recorded && target.scope === 'project' && text?.trim() === '{}' && !lstatSync(file).isSymbolicLink()
  return { text: wasMade ? undefined : text }
}
