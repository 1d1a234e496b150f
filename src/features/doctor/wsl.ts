// What was found of the other side of WSL.
import type { Perch } from '../../engine/perch.ts'
import { isTurnedOn } from '../../engine/wsl/sides.ts'
import { dataFolder } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import { readKnown } from '../../system/wsl/known.ts'

export interface SideReport {
  /** `Windows`, or a distribution's name. */
  name: string
  /** The user's home folder there, as this side spells it. */
  home: string | null
  state: 'read' | 'off' | 'stopped' | 'unknown'
  says: string
}

export function sideReports({ env, config, sides = [] }: Perch): SideReport[] {
  const names = readKnown(dataFolder(env)).installed?.names ?? sides.map(({ known }) => known.name)
  return names.map((name): SideReport => {
    const side = sides.find(({ known }) => known.name === name)
    const home = side?.env.home || null
    const report = (state: SideReport['state'], says: string): SideReport => ({ name, home, state, says })
    if (config.wsl === false) return report('off', 'not searched, since "wsl" is false in the config')
    if (!isTurnedOn(env, config))
      return report(
        'off',
        'not searched, since the home folder is not the account\'s own. Set "wsl" to true in the config',
      )
    if (side?.state() === 'unknown') return report('unknown', 'wsl.exe did not say whether it runs')
    if (side?.state() !== 'running')
      return report('stopped', 'stopped. perch keeps the sessions that it has, and reads on when it runs')
    if (home && statOf(home)) return report('read', `looked in ${home}`)
    if (env.platform === 'win32') return report('unknown', "its user's home folder was not found")
    return report(
      'unknown',
      `your profile was not found${home ? ` at ${home}` : ''}. Set "wsl" to its path in the config`,
    )
  })
}
