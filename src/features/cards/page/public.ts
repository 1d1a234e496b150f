import type { View } from '../../../ui/page/view.ts'
import { CardsView } from './cards-view.tsx'

export const cardsView: View = { name: 'cards', label: 'Cards', Page: CardsView }
