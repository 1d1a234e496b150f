import type { View } from '../../../ui/page/view.ts'
import { PetView } from './pet-view.tsx'

export const petView: View = { name: 'cat', label: 'Cat', Page: PetView }
