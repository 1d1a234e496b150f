// Finds and raises windows on X11, through xdotool.
import { Failure } from '../model/errors.ts'
import { NotInstalled } from '../system/programs/runner.ts'
import type { Location, SystemWindow } from './terminal.ts'

/** Also those that are minimised or on another desktop. */
export async function x11Windows(location: Location, pids: number[]): Promise<SystemWindow[]> {
  // It exits with 1 when it finds nothing.
  const ask = (...command: string[]): Promise<string> =>
    xdotool(location, ...command).catch((error) => {
      if (error instanceof NotInstalled || !location.variables.DISPLAY) throw error
      return ''
    })
  const found = await Promise.all(pids.map((pid) => ask('search', '--pid', String(pid))))
  const windows = (found.join('\n').match(/\d+/g) ?? []).map(async (id) => {
    // A toolkit's hidden helper windows are on no desktop.
    const [, title] = /^-?\d+\n(.*)/.exec(await ask('get_desktop_for_window', id, 'getwindowname', id)) ?? []
    return title === undefined ? [] : { title, id, activate: () => activateX11(location, id) }
  })
  return (await Promise.all(windows)).flat()
}

export async function activateX11(location: Location, id: string): Promise<void> {
  await xdotool(location, 'windowactivate', id)
}

export async function activeX11Window(location: Location): Promise<string> {
  return (await xdotool(location, 'getactivewindow')).trim()
}

/** Async, so that it never throws past a call that is already under way and leaves that one's failure unheard. */
async function xdotool({ run, variables: { DISPLAY, XAUTHORITY } }: Location, ...command: string[]): Promise<string> {
  if (!DISPLAY) throw new Failure('it is not on an X11 display')
  return run(['xdotool', ...command], { variables: { DISPLAY, ...(XAUTHORITY && { XAUTHORITY }) } })
}
