// The projects and branches that a filter can offer.
import type { Choices, SearchRequest } from '../api.ts'
import type { Perch } from '../perch.ts'
import { filteredKeys } from '../store/filter.ts'
import { filterOf } from './search.ts'

const AMONG = 'FROM sessions WHERE key IN (SELECT value FROM json_each(?))'
const LATEST_FIRST = 'ORDER BY max(updated_at) DESC, max(key) DESC'

export function choicesOf(perch: Perch, request: SearchRequest): Choices {
  const { store } = perch
  return store.read(() => {
    const keys = JSON.stringify(filteredKeys(store, filterOf(perch, request), undefined))
    const projects = `SELECT project, project_path AS path ${AMONG} AND path NOT NULL GROUP BY path ${LATEST_FIRST}`
    // `HEAD` is what a client records when it is on no branch.
    const branches = `SELECT branch ${AMONG} AND branch NOT IN ('', 'HEAD') GROUP BY branch ${LATEST_FIRST}`
    return {
      projects: store.all<Choices['projects'][number]>(projects, keys),
      branches: store.all<{ branch: string }>(branches, keys).map(({ branch }) => branch),
    }
  })
}
