import { Failure } from '../model/errors.ts'
import type { Opening, Seat, Terminal } from './terminal.ts'
import { socketOf } from './tmux-screen.ts'

export const tmux: Terminal = {
  label: 'tmux',
  variables: ['TMUX', 'TMUX_PANE'],
  recognises: async (seat) => !!seat.variables.TMUX && (await panesAt(seat).catch(() => [])).length > 0,
  place: async (seat) => `pane ${(await panesAt(seat))[0]?.name}`,
  async select(seat) {
    const { pane, client } = await viewOf(seat)
    const target = `${pane.session}:.${pane.id}`
    await ask(seat, 'select-window', '-t', pane.window, ';', 'select-pane', '-t', pane.id)
    if (client) await ask(seat, 'switch-client', '-c', client.name, '-t', target)
  },
  async isSelected(seat) {
    const { pane, client } = await viewOf(seat)
    return client?.pane === pane.id
  },
  // What tmux calls a window is a tab. The folder is not given to -c, which would expand a `#` in its name.
  open: { tab: opener('new-window'), window: opener('new-window'), split: opener('split-window', '-h') },
  async surface(seat, name) {
    const fields = ['#{pane_id}', '#S:#I.#P', '#{pane_tty}', '#{synchronize-panes}']
    const panes = await rows(seat, ['list-panes', '-a'], fields)
    const [id, , tty = null, synchronized] = panes.find((pane) => pane.slice(0, 2).includes(name)) ?? []
    if (!id) throw new Failure(`tmux has no pane ${name}. \`tmux list-panes -a\` lists them.`)
    if (synchronized === '1') throw new Failure(`tmux would type into every pane beside ${name}: they are synchronized`)
    return {
      tty,
      async enter(line) {
        await ask(seat, 'copy-mode', '-q', '-t', id, ';', 'send-keys', '-t', id, 'C-c')
        await ask(seat, 'send-keys', '-t', id, '-l', '--', line, ';', 'send-keys', '-t', id, 'Enter')
      },
    }
  },
  multiplexer: {
    viewer: async (seat) => (await viewOf(seat)).client?.pid,
    attach: ({ variables: { TMUX = '', TMUX_PANE = '' } }) => ['tmux', '-S', socketOf(TMUX), 'attach', '-t', TMUX_PANE],
    // Without focus-events, a client counts as focused for ever.
    hasFocus: async (seat) => /^1.*\bfocused\b/.test((await viewOf(seat)).client?.focus ?? ''),
  },
}

function opener(command: string, ...options: string[]): (seat: Seat, opening: Opening) => Promise<string> {
  return async (seat, { argv }) => {
    // From a popup or a key binding, tmux's own choice is the pane in view.
    const [pane] = await panesAt(seat)
    const target = pane ? ['-t', command === 'new-window' ? `${pane.session}:` : pane.id] : []
    return ask(seat, command, ...options, ...target, '--', ...argv)
  }
}

function ask({ run, variables: { TMUX } }: Seat, ...command: string[]): Promise<string> {
  return run(['tmux', '-u', ...(TMUX ? ['-S', socketOf(TMUX)] : []), ...command])
}

async function rows(seat: Seat, command: string[], fields: string[]): Promise<string[][]> {
  const listing = await ask(seat, ...command, '-F', fields.join('\t'))
  return listing.split('\n').flatMap((line) => (line ? [line.split('\t')] : []))
}

/** The seat's pane, once for each session that its window is linked to. */
async function panesAt(seat: Seat): Promise<{ id: string; session: string; window: string; name: string }[]> {
  const fields = ['#{pane_tty}', '#{pane_id}', '#{session_id}', '#{window_id}', '#S:#I.#P']
  return (await rows(seat, ['list-panes', '-a'], fields)).flatMap(([tty, id = '', session = '', window, name = '']) =>
    tty === seat.tty ? { id, session, window: `${session}:${window}`, name } : [],
  )
}

/** Of the clients in the pane's session, or else of all, the one that was used last. */
async function viewOf(seat: Seat) {
  const fields = ['#{client_activity}', '#{client_pid}', '#{client_name}', '#{session_id}', '#{pane_id}']
  const [panes, listed] = await Promise.all([
    panesAt(seat),
    rows(seat, ['list-clients'], [...fields, '#{focus-events}#{client_flags}']),
  ])
  const clients = listed
    .sort(([a], [b]) => Number(b) - Number(a))
    .map(([, pid, name = '', session, pane, focus]) => ({ pid: Number(pid), name, session, pane, focus }))
  const client = clients.find(({ session }) => panes.some((pane) => pane.session === session)) ?? clients[0]
  const pane = panes.find(({ session }) => session === client?.session) ?? panes[0]
  if (!pane) throw new Failure('its pane has closed')
  return { pane, client }
}
