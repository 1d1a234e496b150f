// The folders in which clients keep their sessions, and each client and file format by its name.
import { join } from 'node:path'
import type { Adapter, Client, Format, Source } from '../../clients/client.ts'
import { CLIENTS, NOTE_TAKERS } from '../../clients/index.ts'
import type { Problem } from '../../model/errors.ts'
import { Failure, messageOf, UsageError } from '../../model/errors.ts'
import { type Environment, expandPath, folderFrom } from '../../system/environment.ts'
import type { Lister } from '../../system/files.ts'
import type { Side } from '../../system/wsl/side.ts'

/** A folder where a client keeps its sessions. It need not exist. */
export interface Root {
  client: Client
  path: string
  /** What the config calls it. */
  label: string | null
  /** Set when it is the folder of the other side of WSL. */
  side?: Side | undefined
  /** Set when it is this side's, and that side's too. */
  sharedWith?: Side | undefined
}

/** The folder that the client itself would use if it were started here. */
export function activeRoot(client: Client, env: Environment): string {
  const named = folderFrom(env, client.rootVariable)
  return named ? join(named, client.rootName ?? '') : client.defaultRoot(env)
}

/** An extra root that names the client's own folder only gives it a label. */
export function rootsOf(
  env: Environment,
  extra: readonly { client: string; path: string; label: string | null }[],
): Root[] {
  const own = CLIENTS.map((client): Root => ({ client, path: activeRoot(client, env), label: null }))
  const added = extra.map(
    ({ client, path, label }, index): Root => ({
      client: configuredClient(client, `roots[${index}].client`),
      path: configuredPath(env, path),
      label,
    }),
  )
  return [...new Map([...own, ...added].map((root) => [`${root.client.name}\n${root.path}`, root])).values()]
}

export interface ReadRoot extends Pick<Root, 'side' | 'sharedWith'> {
  client: Adapter
  path: string
}

/** Every folder that the driver reads. Those of a stopped WSL distribution wait until it runs. */
export function withNoteTakers(roots: Root[], env: Environment): ReadRoot[] {
  const takers = [...new Set([undefined, ...roots.map(({ side }) => side)])].flatMap((side) =>
    NOTE_TAKERS.map((client) => ({ client, path: client.root(side?.env ?? env), side })),
  )
  return [...roots, ...takers].filter(({ side }) => !side || side.state() === 'running')
}

/** An adapter that throws loses only this one folder. */
export function sourcesOf(
  { client, path, side }: ReadRoot,
  list: Lister,
  env: Environment,
  report?: (problem: Problem) => void,
): Source[] {
  try {
    return client.sources(path, list, side?.env ?? env)
  } catch (error) {
    report?.({ path, message: messageOf(error) })
    return []
  }
}

export function configuredClient(name: string, setting: string): Client {
  const client = clientNamed(name)
  if (client) return client
  throw new Failure(`"${setting}" cannot be "${name}". Use one of ${CLIENTS.map((each) => each.name).join(', ')}`)
}

/** The config is read from any folder, so a relative path in it starts from the home folder. */
function configuredPath(env: Environment, path: string): string {
  return expandPath({ ...env, cwd: env.home }, path)
}

export function clientNamed(name: string): Client | undefined {
  return CLIENTS.find((client) => client.name === name)
}

const FORMATS = new Map([...CLIENTS, ...NOTE_TAKERS].map(({ name, formats }) => [name, formats]))

export function formatOf(source: { client: string; format: string }): Format | undefined {
  return FORMATS.get(source.client)?.[source.format]
}

export const READER_VERSIONS: Record<string, number> = Object.fromEntries(
  [...CLIENTS, ...NOTE_TAKERS].map(({ name, readerVersion }) => [name, readerVersion]),
)

/** A client's name as the user typed it. */
export function typedClient(name: string): Client {
  const client = clientNamed(name.toLowerCase())
  if (client) return client
  throw new UsageError(`there is no client "${name}". Use ${CLIENTS.map((each) => each.name).join(', ')}`)
}
