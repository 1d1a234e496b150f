// What the picker and the cards use.
export { CAUSES, type Cause } from './causes.ts'
export { copiedCommand, FolderGone, goBack, type Opened, runHere, startableClients, startNew } from './go-back.ts'
export { lostSessions } from './lost.ts'
