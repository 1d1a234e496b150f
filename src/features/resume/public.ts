// What the picker and the cards use.
export { CAUSES, type Cause } from './causes.ts'
export { FolderGone, goBack, launchOf, type Opened, runHere, startableClients, startNew } from './go-back.ts'
export { lostSessions } from './lost.ts'
