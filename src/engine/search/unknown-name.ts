// Why a search found nothing, when the cause is a branch or a project that no session has.
import { inertLine } from '../../model/text.ts'
import type { Choices, SearchRequest } from '../api.ts'
import type { Perch } from '../perch.ts'
import { filteredKeys, type RowFilter } from '../store/filter.ts'
import { choicesOf } from './choices.ts'
import { filterOf } from './search.ts'

const NAMES_OFFERED = 3

export function unknownName(perch: Perch, request: SearchRequest): string | undefined {
  const { branch, nowOnBranch = [], project }: RowFilter = request.filter ?? {}
  const isUnknown = (filter: RowFilter): boolean =>
    filteredKeys(perch.store, filterOf(perch, { limit: 1, all: true, filter }), undefined, 1).length === 0
  const known = (): Choices => choicesOf(perch, { ...request, filter: {} })
  if (branch && isUnknown({ branch, nowOnBranch })) {
    return `no session was on the branch "${inertLine(branch)}". ${advice(branch, known().branches)}`
  }
  if (!project?.name || !isUnknown({ project })) return undefined
  const names = known().projects.map((each) => each.project)
  return `no session is in the project "${inertLine(project.name)}". ${advice(project.name, names)}`
}

/** `names` are latest first. */
function advice(typed: string, names: string[]): string {
  const bare = (name: string): string =>
    name
      .normalize()
      .toLowerCase()
      .replace(/[\s_./-]/g, '')
  const isNear = (name: string): boolean => bare(name).includes(bare(typed)) || typed.endsWith(`/${name}`)
  const near = [...new Set(names.filter(isNear))]
    .sort((a, b) => Number(bare(b).endsWith(bare(typed))) - Number(bare(a).endsWith(bare(typed))))
    .slice(0, NAMES_OFFERED)
  return near.length > 0 ? `Did you mean ${inertLine(near.join(' or '))}?` : 'It takes a whole name.'
}
