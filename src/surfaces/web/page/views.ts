// The only file of the page that imports features.
import { BoardFeed, boardView } from '../../../features/board/page/public.tsx'
import { cardsView } from '../../../features/cards/page/public.ts'
import { petView } from '../../../features/pet/page/public.ts'
import { reviewView } from '../../../features/review/page/public.ts'
import type { Feed, View } from '../../../ui/page/view.ts'
import { sessionsView } from './sessions/sessions-view.tsx'

/** In the order of their links and number keys. The first is the default. */
export const VIEWS: [View, ...View[]] = [boardView, sessionsView, petView, cardsView, reviewView]

export const PageFeed: Feed = BoardFeed
