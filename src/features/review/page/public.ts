import type { View } from '../../../ui/page/view.ts'
import { ReviewView } from './review-view.tsx'

export const reviewView: View = {
  name: 'review',
  label: 'Review',
  Page: ReviewView,
  keys: [
    ['j k', 'Next or previous file in a review'],
    ['n', 'Next session to review'],
    ['s', 'Mark the reviewed session as seen'],
  ],
}
