// What `find` does when no daemon answers. Apart, so that it loads no store when one does.

import { poll } from '../../engine/live/poll.ts'
import { openPerch } from '../../engine/perch.ts'
import { type Recapped, searchWithRecaps } from '../../engine/search/search.ts'
import type { Environment } from '../../system/environment.ts'
import { parseSearch, type TypedSearch } from '../../ui/search-options.ts'
import { indexWithProgress, warnOf } from '../../ui/terminal/progress.ts'

export async function findAlone(env: Environment, typed: TypedSearch): Promise<Recapped[]> {
  const request = parseSearch(typed, env, Date.now())
  const perch = openPerch(env)
  warnOf((await indexWithProgress(perch)).problems)
  return searchWithRecaps(perch, request, (await poll(perch)).all)
}
