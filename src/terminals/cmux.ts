import { Failure, messageOf } from '../model/errors.ts'
import { type Json, objects, parseObject, string } from '../model/json.ts'
import type { Location, Terminal } from './terminal.ts'

const REFUSAL = /only processes started inside cmux|Authentication required|Invalid password|Password mode is enabled/

export const cmux: Terminal = {
  label: 'cmux',
  variables: ['CMUX_SURFACE_ID', 'CMUX_SOCKET_PATH'],
  bundleId: 'com.cmuxterm.app',
  recognises: ({ own }) => !!own.CMUX_SURFACE_ID,
  async select(location) {
    const { window, workspace, surface } = await placeInTree(location)
    await ask(location, 'focus-window', '--window', String(window.id))
    await ask(location, 'select-workspace', '--workspace', String(workspace.id))
    await ask(location, 'focus-panel', '--panel', String(surface.id), '--workspace', String(workspace.id))
  },
  async isSelected(location) {
    const { window, workspace, pane, surface } = await placeInTree(location)
    return [window.key, workspace.selected, pane.focused, surface.selected_in_pane].every((is) => is === true)
  },
  open: {
    // Typed in afterwards: only later builds take a command for a new surface.
    tab: (location, { line }) => openSurface(location, line, () => ['new-surface', '--focus', 'true']),
    split: (location, { line }) => openSurface(location, line, (beside) => ['new-split', 'right', '--surface', beside]),
    window: (location, { cwd, line }) =>
      ask(location, 'new-workspace', '--cwd', cwd, '--command', line, '--focus', 'true'),
  },
  async surface(location, name) {
    const { workspace, surface } = await placeInTree(location, /^\d+$/.test(name) ? `surface:${name}` : name)
    if (surface.type !== 'terminal') throw new Failure(`${name} is not a terminal`)
    const target = ['--workspace', String(workspace.id), '--surface', String(surface.id)]
    return {
      tty: string(surface.tty) ?? null,
      async enter(line) {
        await ask(location, 'send-key', ...target, 'ctrl-c')
        await enter(location, target, line)
      },
    }
  },
}

async function openSurface(location: Location, line: string, command: (beside: string) => string[]): Promise<void> {
  const { workspace, surface } = await placeInTree(location)
  const within = ['--workspace', String(workspace.id)]
  const [made] = /surface:\d+/.exec(await ask(location, ...command(String(surface.id)), ...within)) ?? []
  if (!made) throw new Failure('cmux did not say which surface it opened')
  await enter(location, [...within, '--surface', made], line)
}

/** `send` takes \n, \r and \t for keys. A quoted line has none: its backslashes stand outside the quotes. */
async function enter(location: Location, target: string[], line: string): Promise<void> {
  await ask(location, 'send', ...target, '--', line)
  await ask(location, 'send-key', ...target, 'enter')
}

/** Looked up afresh: a surface can be moved out of the workspace that its variables name. */
async function placeInTree(
  location: Location,
  name?: string,
): Promise<Record<'window' | 'workspace' | 'pane' | 'surface', Json>> {
  const tree = parseObject(await ask(location, 'tree', '--all', '--json', '--id-format', 'both'))
  const wanted = (name ?? location.variables.CMUX_SURFACE_ID)?.toUpperCase()
  for (const window of objects(tree?.windows)) {
    for (const workspace of objects(window.workspaces)) {
      for (const pane of objects(workspace.panes)) {
        const surface = objects(pane.surfaces).find(({ id, ref }) =>
          [id, ref].some((each) => String(each).toUpperCase() === wanted),
        )
        if (surface) return { window, workspace, pane, surface }
      }
    }
  }
  throw new Failure(
    name ? `cmux has no surface ${name}. \`cmux tree --all\` lists them.` : 'cmux does not list its surface',
  )
}

async function ask({ run, variables: { CMUX_SOCKET_PATH } }: Location, ...command: string[]): Promise<string> {
  try {
    return await run(['cmux', ...(CMUX_SOCKET_PATH ? ['--socket', CMUX_SOCKET_PATH] : []), ...command])
  } catch (error) {
    if (/Socket not found/.test(messageOf(error)))
      throw new Failure('cmux is not running, or its socket control mode is "off"')
    if (!REFUSAL.test(messageOf(error))) throw error
    throw new Failure('cmux refused: start perch from a cmux terminal, or set its socket control mode to "automation"')
  }
}
