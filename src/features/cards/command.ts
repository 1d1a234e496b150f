import { UsageError } from '../../model/errors.ts'
import { clientWithLabel } from '../../model/session.ts'
import { GONE_MARK, placeName } from '../../model/state-words.ts'
import { inertLine } from '../../model/text.ts'
import { dayOf } from '../../model/time.ts'
import { fitted, widthOf } from '../../ui/terminal/columns.ts'
import type { Input } from '../../ui/terminal/command.ts'
import { columns, paletteFor, print, printJson } from '../../ui/terminal/output.ts'
import { rememberList, resumeText, troubles } from '../../ui/terminal/session-list.ts'
import { CARD_LISTS, CARD_TITLES, type Card, type Cards } from './card.ts'
import { cardsOf } from './cards.ts'
import { pushCards } from './openclaw.ts'

const MIN_COLUMNS = 30

export async function run({ env, has, value, engine: openEngine }: Input): Promise<undefined> {
  const [push, key] = [value('push'), value('session-key')]
  if (push !== undefined && push !== 'openclaw') throw new UsageError(`--push cannot be "${push}". Use openclaw`)
  if (key !== undefined && !(push && key)) throw new UsageError('--session-key needs a value, and --push openclaw')
  const engine = await openEngine()
  const { perch } = engine
  const cards = await cardsOf(perch, await engine.snapshot('history'))
  const sessionKey = key ?? perch.config.cards.sessionKey
  if (push) await pushCards(perch, cards, sessionKey)
  if (has('json')) return void printJson(cards)
  if (push) return void print([`The cards are on the OpenClaw dashboard of ${inertLine(sessionKey)}.`])
  const all = CARD_LISTS.flatMap((name) => cards[name])
  rememberList(env, all)
  print(cardLines(cards, all))
}

function cardLines(cards: Cards, all: Card[]): string[] {
  const palette = paletteFor()
  const { bold, dim, cyan, magenta } = palette
  const cut = (text: string, used: number): string => fitted(inertLine(text), Math.max(columns() - used, MIN_COLUMNS))
  const lines = (card: Card): string[] => {
    const number = `[${all.indexOf(card) + 1}]`
    const [client, day, project] = [
      inertLine(clientWithLabel(card)),
      dayOf(card.updatedAt),
      inertLine(placeName(card) ?? '-'),
    ]
    const gone = card.sourceGone ? `  [${GONE_MARK}]` : ''
    const title = cut(card.title ?? '(no prompt yet)', widthOf(`${number} ${client}  ${day}  ${project}  ${gone}`))
    return [
      `${bold(number)} ${magenta(client)}  ${dim(day)}  ${cyan(project)}  ${bold(title)}${gone && palette.yellow(gone)}`,
      `    ${cut(card.reason, 4)}`,
      ...(card.doing ? [`    ${cut(card.doing, 4)}`] : []),
      ...troubles(card, palette, columns() - 4).map((line) => `    ${line}`),
      `    ${dim(`id=${inertLine(card.id)}`)}`,
      `    ${dim('resume:')} ${resumeText(card, dim)}`,
    ]
  }
  return CARD_LISTS.flatMap((name) => [
    '',
    bold(CARD_TITLES[name]),
    ...(cards[name].length > 0 ? cards[name].flatMap(lines) : [dim('    None.')]),
  ]).slice(1)
}
