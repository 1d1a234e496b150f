// `perch review` in a terminal: the finished sessions, one at a time.
import { EventEmitter, on } from 'node:events'
import { isSameSession, type OpenSession } from '../../model/session.ts'
import { inertLine, plural } from '../../model/text.ts'
import type { Input } from '../../ui/terminal/command.ts'
import { type InputEvent, readInput } from '../../ui/terminal/input.ts'
import { paletteFor } from '../../ui/terminal/palette.ts'
import { Screen, type Size } from '../../ui/terminal/screen.ts'
import { hintRow, rowOf } from '../../ui/terminal/spans.ts'
import { reviewOf } from './read.ts'
import { ReviewPane } from './view/pane.ts'

type Choice = 'seen' | 'keep' | 'jump' | 'quit'
type Event = InputEvent | { type: 'resize' }

const CHOICES = new Map<string, Choice>([
  ['return', 'seen'],
  ['n', 'seen'],
  ['k', 'keep'],
  ['j', 'jump'],
  ['q', 'quit'],
  ['escape', 'quit'],
  ['ctrl-c', 'quit'],
  ['ctrl-d', 'quit'],
])

interface Terminal {
  screen: Screen
  nextEvent(): Promise<Event>
}

/** Gives what to print once the terminal is as it was. */
export async function walk(input: Input, done: OpenSession[]): Promise<string[]> {
  const screen = new Screen()
  const source = new EventEmitter()
  const events = on(source, 'event')
  const onResize = (): void => void source.emit('event', { type: 'resize' })
  const stopReading = readInput(process.stdin, (event) => source.emit('event', event))
  process.stdout.on('resize', onResize)
  screen.open()
  try {
    return await goThrough(input, done, { screen, nextEvent: async () => (await events.next()).value[0] })
  } finally {
    process.stdout.off('resize', onResize)
    stopReading()
    screen.close()
  }
}

async function goThrough(input: Input, done: OpenSession[], terminal: Terminal): Promise<string[]> {
  const { sessions } = input
  const unseenNow = async (session: OpenSession): Promise<OpenSession | undefined> =>
    (await sessions.status()).sessions.find((each) => each.unseen && isSameSession(each, session))
  let seen = 0
  const tally = (): string => `Marked ${seen} of ${plural(done.length, 'session')} as seen.`
  for (const [index, listed] of done.entries()) {
    let [session, note] = [await unseenNow(listed), '']
    while (session) {
      const choice = await choose(input, session, terminal, `${index + 1}/${done.length}`, note)
      if (choice === 'quit') return [tally()]
      if (choice === 'keep') break
      if (choice === 'jump') {
        const { message } = await sessions.act('jump', { session })
        seen++
        return [inertLine(message), tally()]
      }
      const { since } = session
      session = await unseenNow(session)
      // A turn that ended while this one was on the screen has not been seen.
      if (session?.since === since) {
        await sessions.act('dismiss', { sessions: [session] })
        seen++
        break
      }
      note = 'It has finished another turn meanwhile, which this shows.'
    }
  }
  return [tally()]
}

async function choose(
  input: Input,
  session: OpenSession,
  { screen, nextEvent }: Terminal,
  place: string,
  note: string,
): Promise<Choice> {
  const palette = paletteFor()
  const size = (): Size => ({ ...screen.size, height: Math.max(1, screen.size.height - (note ? 2 : 1)) })
  const mode = input.has('diff') ? 'both' : input.has('full') ? 'full' : 'brief'
  let pane = ReviewPane.open({ palette, home: input.env.home }, size(), mode)
  for (;;) {
    if (!pane.isRead) {
      const review = await reviewOf(input, session, { diffs: pane.wantsDiffs, cached: true })
      if (!review) return 'keep'
      pane = pane.showing({ ...review, ...session })
    }
    const { width } = screen.size
    const hints = [place, 'enter seen, next', 'k keep', 'j jump', ...pane.hints(), 'q quit']
    const notes = note ? [rowOf([[`  ${note}`, palette.bold]], width)] : []
    screen.show({ rows: [...pane.rows(), ...notes, hintRow(hints, width, palette.dim)] })

    const event = await nextEvent()
    const key = event.type === 'key' ? event.name : event.type === 'text' ? event.text : ''
    const choice = CHOICES.get(key)
    if (choice) return choice
    if (key === 'ctrl-z') screen.suspend()
    if (event.type === 'resize' || key === 'ctrl-z' || key === 'ctrl-l') {
      screen.forget()
      pane = pane.resized(size())
    } else pane = pane.after(event) ?? pane
  }
}
