// What the picker, the page and the MCP server use.
export { reviewOf } from './read.ts'
export type { Review } from './review.ts'
