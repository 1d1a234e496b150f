// Puts the cards on an OpenClaw dashboard as one report widget. Its CLI knows the gateway and holds the secrets.

import type { Perch } from '../../engine/perch.ts'
import { Failure, messageOf } from '../../model/errors.ts'
import { object, objects, parseObject, string } from '../../model/json.ts'
import { idWord } from '../../model/shell.ts'
import { GONE_MARK } from '../../model/state-words.ts'
import { clip, inertLine } from '../../model/text.ts'
import { momentOf } from '../../model/time.ts'
import { NotInstalled, programRunner, type Runner } from '../../system/programs/runner.ts'
import { shortPlace } from '../../ui/short-place.ts'
import { CARD_LISTS, CARD_TITLES, type Card, type Cards } from './card.ts'

export type Block =
  { type: 'text'; title?: string; text: string } | { type: 'table'; title: string; columns: string[]; rows: string[][] }

const WIDGET = 'perch-cards'
/** A report may have 8 KB. The rest is for the time of the push. */
const REPORT_BYTES = 7900
const CELL_CHARS = 500
const TIMEOUT_MS = 10_000
const START_UP_MS = 20_000

/** As much of the cards as a report holds: the longest list gives way first. */
export function reportOf(cards: Cards): Block[] {
  const lists = CARD_LISTS.map((name) => ({ name, kept: [...cards[name]] }))
  const all = lists.flatMap(({ kept }) => kept)
  const places = new Map(all.map((card) => [card, shortPlace(card, 40, all)]))
  for (;;) {
    const blocks = lists.map(({ name, kept }): Block => {
      const [title, { length }] = [CARD_TITLES[name], cards[name]]
      if (length === 0) return { type: 'text', title, text: 'None.' }
      const rows = kept.map((card) => rowOf(card, places.get(card) ?? '-'))
      return {
        type: 'table',
        title: kept.length < length ? `${title} (${kept.length} of ${length})` : title,
        columns: ['Project', 'Session', 'Why', 'Resume'],
        // By name, or two busy projects would swap places at every turn.
        rows: name === 'projects' ? rows.sort() : rows,
      }
    })
    if (Buffer.byteLength(JSON.stringify({ blocks })) <= REPORT_BYTES) return blocks
    lists.reduce((most, list) => (list.kept.length > most.kept.length ? list : most)).kept.pop()
  }
}

function rowOf(card: Card, place: string): string[] {
  const { title, id, reason, concerns, resume } = card
  // Half a command is worse than none.
  const command = resume && resume.length <= CELL_CHARS ? resume : `See perch show ${idWord(id, process.platform)}`
  const why = [reason, ...concerns.map(({ brief }) => brief), ...(card.sourceGone ? [GONE_MARK] : [])].join('; ')
  return [clip(place, CELL_CHARS), clip(title ?? id, 80), why, command].map(inertLine)
}

async function putReport(run: Runner, sessionKey: string, report: Block[], moment: string): Promise<void> {
  const board = parseObject(await call(run, 'board.get', { sessionKey }))
  // Sent again, a placement would undo the user's own.
  const isNew = board && !objects(board.widgets).some(({ name }) => name === WIDGET)
  const blocks = [...report, { type: 'text', text: `Updated ${moment}` }]
  await call(run, 'board.widget.put', {
    sessionKey,
    name: WIDGET,
    title: 'Coding sessions',
    content: { kind: 'plugin', pluginKind: 'session:report', props: { blocks } },
    ...(isNew && { placement: { size: 'xl' } }),
  })
}

async function call(run: Runner, method: string, params: object): Promise<string> {
  const argv = ['openclaw', 'gateway', 'call', method, '--json', '--timeout', String(TIMEOUT_MS)]
  try {
    return await run([...argv, '--params', JSON.stringify(params)], { timeout: TIMEOUT_MS + START_UP_MS })
  } catch (error) {
    if (error instanceof NotInstalled) throw error
    const refusal = object(parseObject(error instanceof Error ? string(error.cause) : '')?.error)
    const said = string(refusal.message) ?? messageOf(error)
    throw new Failure(`OpenClaw did not take the cards: ${clip(said, CELL_CHARS)}${adviceFor(refusal.type, said)}`)
  }
}

function adviceFor(type: unknown, said: string): string {
  if (type === 'gateway_transport_error') return '\nIs its gateway running?'
  if (!said.includes('session not found')) return ''
  return '\nName one with --session-key, or cards.sessionKey in the config. `openclaw gateway call sessions.list` lists them.'
}

export function pushCards(perch: Perch, cards: Cards, sessionKey: string, signal?: AbortSignal): Promise<void> {
  const run: Runner = (argv, options) => programRunner(perch.env)(argv, { ...options, ...(signal && { signal }) })
  return putReport(run, sessionKey, reportOf(cards), momentOf(perch.now()))
}
