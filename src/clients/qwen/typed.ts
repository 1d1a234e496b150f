// Who a `user` row is from, and what was typed. A command is in a row of its own, before the text that it stands for.

import type { SessionEvent } from '../../model/events.ts'
import { type Json, object, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'
import type { Say } from '../client.ts'
import { isOwnCommand, ownText } from '../shared/gemini-typed.ts'
import { unpromptedStart } from '../shared/records.ts'

export interface Input {
  /** What was typed for the next `user` row, if that comes by `until`. */
  typed?: { text: string; until: number } | undefined
  /** Another session or a schedule began this one, and so wrote its first `user` row. */
  delegated?: boolean
  /** There has been a `user` row. */
  asked?: boolean
}

interface UserRow {
  turn?: 'begins' | 'joins'
  /** Undefined for a kind of row that is not known. */
  events: SessionEvent[] | undefined
}

/** Hooks run between a command and its expansion, and may refuse it. */
const EXPANSION_MS = 10_000
/** Older versions do not say whether a command went to the model. */
const UNSAID_EXPANSION_MS = 2000
/** These hand their words to an agent by another way than a `user` row. */
const WITH_WORDS = /^\/(?:goal|fork)\s+(?!(?:pause|resume|clear|stop|off|reset|none|cancel)\s*$)\S/i
const FILE_NAME = /[/\\][^\s/\\]+$/
const NAME_CHARS = 300
const SCHEDULED_RUN = /^Scheduled task: (.*)\nTask ID: .*\nSchedule: /

export function readUserRow(row: Json, input: Input, isSubagent: boolean): UserRow {
  const { subtype, provenance = 'real_user' } = row
  const sent = ownText(object(row.message).parts)
  const { typed, asked } = input
  input.typed = undefined
  input.asked = true
  const note: SessionEvent = { type: 'note', subkind: 'sent', text: sent }
  const task = (): SessionEvent[] =>
    asked || isSubagent ? [note] : [...unpromptedStart(SCHEDULED_RUN.exec(sent)?.[1] ?? sent), note]
  const prompt = (command?: string): SessionEvent[] => {
    const shown = string(object(row.systemPayload).displayText)
    return [{ type: 'prompt', text: command ?? withoutOpenFiles(shown ? ownText([shown]) : sent, string(row.cwd)) }]
  }
  switch (subtype) {
    case undefined: {
      const isScheduled = input.delegated && SCHEDULED_RUN.test(sent)
      if (isSubagent || provenance !== 'real_user' || isScheduled || (input.delegated && !asked)) {
        return { turn: 'begins', events: task() }
      }
      const isInTime = typed && (time(row.timestamp) ?? 0) <= typed.until
      return { turn: 'begins', events: prompt(isInTime ? typed.text : undefined) }
    }
    case 'mid_turn_user_message':
      return { turn: 'joins', events: isSubagent || provenance !== 'real_user' ? [note] : prompt() }
    case 'realtime_message':
      return { events: [{ type: 'prompt', text: sent, inDialog: true }] }
    case 'cron':
      return { turn: 'begins', events: task() }
    // A teammate's message is one too. A task's own text is in its transcript.
    case 'notification':
      return { turn: 'begins', events: sent.startsWith('<task-notification>') ? [] : [note] }
    case 'goal_runtime':
      return { turn: 'begins', events: [] }
    default:
      return { turn: 'begins', events: undefined }
  }
}

/** The extension for VS Code puts the open file's path, and a blank line, before the words. No field says so. */
export function withoutOpenFiles(text: string, cwd: string | undefined): string {
  // VS Code spells a drive in lower case.
  const isOpenFile = (line: string): boolean =>
    (/^[a-z]:\\/.test(line) || (!!cwd && line.startsWith(`${cwd}/`))) && FILE_NAME.test(line.slice(-NAME_CHARS))
  const end = /^(?:\/|[a-z]:\\)/.test(text) ? text.indexOf('\n\n') : -1
  return end > 0 && text.slice(0, end).split('\n').every(isOpenFile) ? text.slice(end).trimStart() : text
}

/** Reads a `system` row that bears on the next `user` row. False for any other. */
export function readInput(row: Json, input: Input, say: Say): boolean {
  const payload = object(row.systemPayload)
  const expect = (text: string, withinMs: number): void => {
    input.typed = { text: storable(text, LIMITS.messageChars), until: (time(row.timestamp) ?? 0) + withinMs }
  }
  switch (row.subtype) {
    case 'slash_command': {
      const { phase, sentToModel, hiddenInvocation } = payload
      const text = string(payload.rawCommand)
      if (phase !== 'invocation' || !text) return true
      input.typed = undefined
      if (sentToModel === true) expect(text, EXPANSION_MS)
      else if (sentToModel === undefined && !isOwnCommand(text)) expect(text, UNSAID_EXPANSION_MS)
      else if (!hiddenInvocation && WITH_WORDS.test(text)) say({ type: 'prompt', text, inDialog: true })
      return true
    }
    case 'at_command': {
      const text = payload.status === 'success' && string(payload.userText)
      if (text && !input.typed) expect(ownText([text]), EXPANSION_MS)
      return true
    }
    case 'parent_session':
      input.delegated ||= !input.asked
      return true
    case 'session_source':
      input.delegated ||=
        payload.sourceType === 'scheduled_task' || !!string(payload.sourceId)?.startsWith('scheduled_')
      return true
    default:
      return false
  }
}
