// How a command ended, apart from the call that it belongs to.
import type { SessionEvent } from '../../model/events.ts'
import { resultOfExit } from './exit-codes.ts'

export type CommandEnd = Omit<Extract<SessionEvent, { type: 'commandEnded' }>, 'type' | 'id'>

export function exited(exitCode: number, output: string | undefined): CommandEnd {
  return { result: resultOfExit(exitCode), exitCode, output }
}
