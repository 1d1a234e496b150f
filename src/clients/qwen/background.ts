// A command in the background. Its call gives it an id, and a later notification to the model has its result.
import type { SessionEvent } from '../../model/events.ts'
import { exited } from '../shared/commands.ts'
import { unescaped } from '../shared/records.ts'

export type Job = [shell: string, workId: string]

const STARTED = /^Background shell started\.\nid: ([\w-]{1,64})\n/

export function jobStarted(workId: string, response: string): Job | undefined {
  const shell = STARTED.exec(response)?.[1]
  return shell ? [shell, workId] : undefined
}

/** Takes those that have ended out of `jobs`. One that was cancelled stays unfinished. */
export function jobEnded(message: string, jobs: Job[]): SessionEvent[] {
  const notifications = message.split('<task-notification>').slice(1)
  return notifications.flatMap((text): SessionEvent | [] => {
    const field = (name: string): string | undefined => new RegExp(`<${name}(?: [^<>]*)?>([^<]*)`).exec(text)?.[1]
    const index = jobs.findIndex(([shell]) => shell === field('task-id'))
    const [, id] = (index >= 0 && jobs.splice(index, 1)[0]) || []
    const [status, code] = [field('status'), Number.parseInt(field('exit-code') ?? '', 10)]
    if (!id || (status !== 'completed' && status !== 'failed')) return []
    const output = unescaped(field('output-tail') ?? '')
    // A job that failed has its exit code only in words.
    const exitCode = Number.isNaN(code) ? /exited with code (\d+)/.exec(field('result') ?? '')?.[1] : code
    return {
      type: 'commandEnded',
      id,
      ...(exitCode === undefined ? { result: undefined } : exited(Number(exitCode), output)),
    }
  })
}
