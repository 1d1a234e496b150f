import type { View } from '../../../ui/page/view.ts'
import { ReviewView } from './review-view.tsx'

export const reviewView: View = {
  name: 'review',
  label: 'Review',
  Page: ReviewView,
  focus: ['section.review', '.queue .result'],
  opens: 'session',
  keys: [
    ['j k', 'Next or previous file in a review'],
    ['n', 'Next session to review'],
    ['Enter', 'Jump to its terminal'],
    ['c', 'Read its conversation'],
    ['s', 'Snooze it, or wake it'],
    ['d', 'Dismiss it, as seen'],
  ],
}
