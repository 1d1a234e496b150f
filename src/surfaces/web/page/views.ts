// The only file of the page that imports features.
import { BoardFeed, boardView } from '../../../features/board/page/public.tsx'
import { cardsView } from '../../../features/cards/page/public.ts'
import { petView } from '../../../features/pet/page/public.ts'
import { reviewView } from '../../../features/review/page/public.ts'
import type { Params } from '../../../ui/page/address.tsx'
import type { Feed, View } from '../../../ui/page/view.ts'
import { nowView } from './now/now-view.tsx'
import { sessionsView } from './sessions/sessions-view.tsx'

/** In the order of their links and number keys. The first is the default. */
export const VIEWS: [View, ...View[]] = [nowView, boardView, sessionsView, reviewView, cardsView, petView]

/** Without a board, this is one that gives no tabs. */
export const RepositoryFeed: Feed = BoardFeed

export function viewIn({ view, repo, component }: Params): View {
  const implied = repo || component ? VIEWS.find(({ isOfRepository }) => isOfRepository) : undefined
  return VIEWS.find(({ name }) => name === view) ?? implied ?? VIEWS[0]
}
