// The session API as a command gets it: the daemon answers where it can, since that is quicker, and this process otherwise.

import type { Answer, ReadOptions, SessionApi } from '../engine/api.ts'
import { sessionsOver } from '../engine/stream/client.ts'
import type { Warning } from '../model/errors.ts'
import { Failure, Outdated } from '../model/errors.ts'
import { isPackageChanged, PackageChanged } from '../system/build.ts'
import type { Environment } from '../system/environment.ts'
import { connectTo, daemonRecord, PATIENCE_MS, SESSIONS_QUESTION } from './ask.ts'

/** `open` gives the engine in this process, and loads the store only when it is first called. */
export function openSessions(
  env: Environment,
  open: () => Promise<SessionApi>,
  onWarnings: (warnings: Warning[]) => void,
): SessionApi {
  /** The last answer came from this process, which therefore has something cached. */
  let isLocal = false

  async function locally<Result>(call: (api: SessionApi) => Promise<Result>): Promise<Result> {
    try {
      return await call(await open())
    } catch (error) {
      // A file that is loaded late is then missing, or from another build.
      throw !(error instanceof Failure) && isPackageChanged(env) ? new PackageChanged() : error
    }
  }

  async function readLocally<Result>({ cached }: ReadOptions, call: Read<Result>): Promise<Result> {
    const result = await locally((api) => call(api, cached === true && isLocal))
    isLocal = true
    return result
  }

  async function read<Result extends Answer>(request: ReadOptions, call: Read<Result>): Promise<Result> {
    const answer = request.cached && isLocal ? undefined : await callDaemon(env, (daemon) => call(daemon, false))
    if (!answer?.isCurrent) return readLocally(request, call)
    isLocal = false
    onWarnings(answer.warnings)
    return answer
  }

  return {
    status: (request = {}) => read(request, (api, cached) => api.status({ ...request, cached })),
    // A search of tool output takes longer than the daemon is waited for.
    search: (request, options) =>
      (request.output === undefined ? read : readLocally)(request, (api, cached) =>
        api.search({ ...request, cached }, options),
      ),
    // A long conversation would hold up the daemon's notifications, and stay in its memory.
    show: (request) => readLocally(request, (api, cached) => api.show({ ...request, cached })),
    // An action may need this terminal, and a subscription must outlast the daemon.
    act: (name, input) => locally((api) => api.act(name, input)),
    subscribe: (request, listener, signal) => locally((api) => api.subscribe(request, listener, signal)),
  }
}

type Read<Result> = (api: SessionApi, cached: boolean) => Promise<Result>

/** Undefined when no daemon of this build is up, or it is slow, or cannot give the answer that this process would. */
export async function callDaemon<Result>(
  env: Environment,
  call: (daemon: SessionApi) => Promise<Result>,
  patienceMs = PATIENCE_MS,
): Promise<Result | undefined> {
  const record = daemonRecord(env)
  if (!record?.build || record.build !== env.build) return undefined
  const socket = await connectTo(record, env, SESSIONS_QUESTION, null, patienceMs)
  if (!socket) return undefined
  try {
    const greeting = await new Promise((resolve) => socket.once('data', resolve).once('close', resolve))
    return greeting === '\n' ? await call(sessionsOver(socket, socket)) : undefined
  } catch (error) {
    if (error instanceof Failure && !(error instanceof Outdated)) throw error
    return undefined
  } finally {
    socket.destroy()
  }
}
