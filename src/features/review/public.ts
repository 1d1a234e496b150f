// What the picker, the page, `show` and the MCP server use.
export { reviewOf } from './read.ts'
export type { Review } from './review.ts'
export { editLines, reviewLines } from './view/lines.ts'
export { ReviewPane } from './view/pane.ts'
