import { setTimeout as sleep } from 'node:timers/promises'
import { Failure } from '../model/errors.ts'
import { objects } from '../model/json.ts'
import type { Location, Terminal } from './terminal.ts'

/** A client starts its session's server within this time. */
const STARTING_MS = 2000
const NEW_TAB = { tries: 50, everyMs: 100 }

export const zellij: Terminal = {
  label: 'zellij',
  variables: ['ZELLIJ_PANE_ID', 'ZELLIJ_SESSION_NAME', 'ZELLIJ_SOCKET_DIR', 'XDG_RUNTIME_DIR'],
  recognises: ({ own }) => !!own.ZELLIJ_PANE_ID,
  place: (location) => `pane ${location.variables.ZELLIJ_PANE_ID} of session ${sessionOf(location)}`,
  async select(location) {
    if (await isOld(location)) return walkTo(location)
    const pane = objects(JSON.parse(await act(location, 'list-panes', '--json'))).find(
      ({ id, is_plugin }) => !is_plugin && `terminal_${id}` === paneOf(location),
    )
    if (!pane) throw new Failure('its pane has closed')
    await act(location, 'go-to-tab-by-id', String(pane.tab_id))
    // It is an error to focus the pane that has the focus.
    if (!(await isSelected(location))) await act(location, 'focus-pane-id', paneOf(location))
  },
  isSelected,
  open: {
    tab: async (location, { argv }) =>
      (await isOld(location)) ? inEmptyTab(location, argv) : act(location, 'new-tab', '--', ...argv),
    split: (location, { argv }) => act(location, 'new-pane', '--close-on-exit', '--', ...argv),
  },
  multiplexer: {
    /** zellij does not name its clients' processes: take the one that names the session, started it, or is the only one. */
    async viewer(location) {
      const { machine, host } = location
      const clients = machine.processes().filter(({ name, tty }) => name === 'zellij' && tty)
      if (clients.length === 0 || (await focused(location).catch(() => undefined))?.length === 0) return undefined
      const named = clients.find(({ pid }) => machine.commandLine(pid).includes(sessionOf(location)))
      const startedAt = (host && machine.process(host)?.startedAt) || 0
      const starters = clients.filter((client) => Math.abs(startedAt - (client.startedAt ?? Infinity)) < STARTING_MS)
      return (named ?? [starters, clients].find((each) => each.length === 1)?.[0])?.pid
    },
    attach: (location) => ['zellij', 'attach', sessionOf(location)],
  },
}

const sessionOf = ({ variables }: Location): string => variables.ZELLIJ_SESSION_NAME ?? ''
const paneOf = ({ variables }: Location): string => `terminal_${variables.ZELLIJ_PANE_ID}`

async function isSelected(location: Location): Promise<boolean> {
  return (await focused(location)).includes(paneOf(location))
}

/** The pane of each attached client. */
async function focused(location: Location): Promise<string[]> {
  return [...(await act(location, 'list-clients')).matchAll(/^\d+\s+(\S+)/gm)].map(([, pane = '']) => pane)
}

/** Before 0.44, it can neither list its panes nor give a new tab a command. */
async function isOld({ run }: Location): Promise<boolean> {
  return Number(/ 0\.(\d+)\./.exec(await run(['zellij', '--version']))?.[1]) < 44
}

/** Moves the focus round each tab until it is on the pane. A whole round leaves a tab, and the session, as it was. */
async function walkTo(location: Location): Promise<void> {
  const tabs = (await act(location, 'query-tab-names')).replace(/\n$/, '').split('\n')
  for (const _ of tabs) {
    const seen = new Set<string>()
    for (let panes = await focused(location); !seen.has(panes.join()); panes = await focused(location)) {
      if (panes.length === 0) throw new Failure('before 0.44, zellij moves the focus only while a terminal shows it')
      if (panes.includes(paneOf(location))) return
      seen.add(panes.join())
      await act(location, 'focus-next-pane')
    }
    await act(location, 'go-to-next-tab')
  }
  throw new Failure('before 0.44, zellij cannot go to a floating pane, or to one behind it')
}

/** Puts the command in the place of a new tab's shell. A layout would leave out the user's bars. */
async function inEmptyTab(location: Location, argv: string[]): Promise<string> {
  const before = await focused(location)
  await act(location, 'new-tab')
  for (let tries = 0; tries < NEW_TAB.tries; tries++) {
    const [, pane] =
      /^terminal_(\d+)$/.exec((await focused(location)).find((each) => !before.includes(each)) ?? '') ?? []
    // It replaces the pane that the variable names.
    if (pane)
      return act(
        { ...location, variables: { ...location.variables, ZELLIJ_PANE_ID: pane } },
        'new-pane',
        '--in-place',
        '--close-on-exit',
        '--',
        ...argv,
      )
    await sleep(NEW_TAB.everyMs)
  }
  throw new Failure('zellij did not open a tab')
}

function act(location: Location, ...action: string[]): Promise<string> {
  const variables = Object.fromEntries(
    Object.entries(location.variables).filter(([name]) => zellij.variables.includes(name)),
  )
  return location.run(['zellij', `--session=${sessionOf(location)}`, 'action', ...action], { variables })
}
