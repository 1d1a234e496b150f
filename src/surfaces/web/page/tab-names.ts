// Repositories of one name are told apart by the folders above them.

import type { Tab } from '../../../ui/page/view.ts'

type Named = Pick<Tab, 'path' | 'project'>

const parentsOf = ({ path }: Named): string[] => path.split(/[/\\]/).filter(Boolean).slice(0, -1)

/** What goes before its name, as `work/`: as few folders as tell it from the others. Empty if the name is its own. */
export function prefixOf(tab: Named, tabs: Named[]): string {
  const twins = tabs.filter(({ path, project }) => project === tab.project && path !== tab.path)
  if (twins.length === 0) return ''
  const last = (count: number, of: Named): string => `${parentsOf(of).slice(-count).join('/')}/`
  const { length } = parentsOf(tab)
  let count = 1
  while (count < length && twins.some((twin) => last(count, twin) === last(count, tab))) count++
  return last(count, tab)
}
