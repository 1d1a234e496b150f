import { Failure } from '../model/errors.ts'
import type { Location, NewCommand, Terminal } from './terminal.ts'
import { socketOf } from './tmux-screen.ts'

export const tmux: Terminal = {
  label: 'tmux',
  variables: ['TMUX', 'TMUX_PANE'],
  recognises: async (location) => !!location.variables.TMUX && (await panesAt(location).catch(() => [])).length > 0,
  place: async (location) => `pane ${(await panesAt(location))[0]?.name}`,
  async select(location) {
    const { pane, client } = await viewOf(location)
    const target = `${pane.session}:.${pane.id}`
    await ask(location, 'select-window', '-t', pane.window, ';', 'select-pane', '-t', pane.id)
    if (client) await ask(location, 'switch-client', '-c', client.name, '-t', target)
  },
  async isSelected(location) {
    const { pane, client } = await viewOf(location)
    return client?.pane === pane.id
  },
  // What tmux calls a window is a tab. The folder is not given to -c, which would expand a `#` in its name.
  open: { tab: opener('new-window'), window: opener('new-window'), split: opener('split-window', '-h') },
  async surface(location, name) {
    const fields = ['#{pane_id}', '#S:#I.#P', '#{pane_tty}', '#{synchronize-panes}']
    const panes = await rows(location, ['list-panes', '-a'], fields)
    const [id, , tty = null, synchronized] = panes.find((pane) => pane.slice(0, 2).includes(name)) ?? []
    if (!id) throw new Failure(`tmux has no pane ${name}. \`tmux list-panes -a\` lists them.`)
    if (synchronized === '1') throw new Failure(`tmux would type into every pane beside ${name}: they are synchronized`)
    return {
      tty,
      async enter(line) {
        await ask(location, 'copy-mode', '-q', '-t', id, ';', 'send-keys', '-t', id, 'C-c')
        await ask(location, 'send-keys', '-t', id, '-l', '--', line, ';', 'send-keys', '-t', id, 'Enter')
      },
    }
  },
  multiplexer: {
    viewer: async (location) => (await viewOf(location)).client?.pid,
    attach: ({ variables: { TMUX = '', TMUX_PANE = '' } }) => ['tmux', '-S', socketOf(TMUX), 'attach', '-t', TMUX_PANE],
    // Without focus-events, a client counts as focused for ever.
    hasFocus: async (location) => /^1.*\bfocused\b/.test((await viewOf(location)).client?.focus ?? ''),
  },
}

function opener(command: string, ...options: string[]): (location: Location, command: NewCommand) => Promise<string> {
  return async (location, { argv }) => {
    // From a popup or a key binding, tmux's own choice is the pane in view.
    const [pane] = await panesAt(location)
    const target = pane ? ['-t', command === 'new-window' ? `${pane.session}:` : pane.id] : []
    return ask(location, command, ...options, ...target, '--', ...argv)
  }
}

function ask({ run, variables: { TMUX } }: Location, ...command: string[]): Promise<string> {
  return run(['tmux', '-u', ...(TMUX ? ['-S', socketOf(TMUX)] : []), ...command])
}

async function rows(location: Location, command: string[], fields: string[]): Promise<string[][]> {
  const listing = await ask(location, ...command, '-F', fields.join('\t'))
  return listing.split('\n').flatMap((line) => (line ? [line.split('\t')] : []))
}

/** The location's pane, once for each session that its window is linked to. */
async function panesAt(location: Location): Promise<{ id: string; session: string; window: string; name: string }[]> {
  const fields = ['#{pane_tty}', '#{pane_id}', '#{session_id}', '#{window_id}', '#S:#I.#P']
  return (await rows(location, ['list-panes', '-a'], fields)).flatMap(
    ([tty, id = '', session = '', window, name = '']) =>
      tty === location.tty ? { id, session, window: `${session}:${window}`, name } : [],
  )
}

/** Of the clients in the pane's session, or else of all, the one that was used last. */
async function viewOf(location: Location) {
  const fields = ['#{client_activity}', '#{client_pid}', '#{client_name}', '#{session_id}', '#{pane_id}']
  const [panes, listed] = await Promise.all([
    panesAt(location),
    rows(location, ['list-clients'], [...fields, '#{focus-events}#{client_flags}']),
  ])
  const clients = listed
    .sort(([a], [b]) => Number(b) - Number(a))
    .map(([, pid, name = '', session, pane, focus]) => ({ pid: Number(pid), name, session, pane, focus }))
  const client = clients.find(({ session }) => panes.some((pane) => pane.session === session)) ?? clients[0]
  const pane = panes.find(({ session }) => session === client?.session) ?? panes[0]
  if (!pane) throw new Failure('its pane has closed')
  return { pane, client }
}
