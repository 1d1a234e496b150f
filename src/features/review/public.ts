// What the picker, the page and the MCP server use.
export { reviewOf } from './read.ts'
export type { Review } from './review.ts'
export { reviewLines } from './view/lines.ts'
export { ReviewPane } from './view/pane.ts'
