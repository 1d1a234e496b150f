// The page's views, in the order of their links and number keys. The first is the default.
import type { ComponentType } from 'preact'
import type { Model } from '../../../features/board/model/model.ts'
import { BoardView } from '../../../features/board/page/board-view.tsx'
import { CardsView } from '../../../features/cards/page/cards-view.tsx'
import { PetView } from '../../../features/pet/page/pet-view.tsx'
import { SessionsView } from './sessions/sessions-view.tsx'

export interface View {
  /** Its value for `?view=`. */
  name: string
  label: string
  Page: ComponentType<{ model: Model }>
}

export const VIEWS: [View, ...View[]] = [
  { name: 'board', label: 'Board', Page: BoardView },
  { name: 'sessions', label: 'Sessions', Page: SessionsView },
  { name: 'cat', label: 'Cat', Page: PetView },
  { name: 'cards', label: 'Cards', Page: CardsView },
]
