// What the MCP server uses.
export { askingIn, blameCommit, blameFile, type FileBlame } from './blame.ts'
