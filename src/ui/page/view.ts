// What the page's shell and its views know of each other. A feature exports its `View` from page/public.ts, and
// surfaces/web/page/views.ts lists it.
import type { ComponentChildren, ComponentType } from 'preact'
import type { OpenSession } from '../../model/session.ts'

export interface View {
  /** Its value for `?view=`. */
  name: string
  label: string
  Page: ComponentType<ViewProps>
  /** Its own keys, and what each does, for the help. */
  keys?: [keys: string, does: string][]
  /** Selectors for where its keys work, the best first. Entering the view puts the focus there. */
  focus?: string[]
  /** The part of the address that names what it has open, and that Esc takes away. */
  opens?: string
  /** It shows the repository that `?repo=` names, and an address that names one and no view opens it. */
  isOfRepository?: boolean
}

export interface ViewProps {
  /** The server's time at its last message. */
  now: number
  /** Changes when sessions come, go or change state: pass it to `useAnswer` to ask again. */
  version: string
  /** Changes when an open session only goes on, which can be several times a second. */
  activity: number
  /** Changes whenever that session's record or state does, open or not. */
  versionOf(session: { client: string; id: string }): string
  /** The open sessions of every project, most urgent first. One's `updatedAt` changes as it goes on. */
  sessions: OpenSession[]
  /** False while perch does not answer, when all of this is as it was at `now`. */
  isLive: boolean
}

/** Follows the repositories that are served, and draws `children` again at each message. */
export type Feed = ComponentType<{ children(repositories: Repositories): ComponentChildren }>

export type Connection = 'connecting' | 'live' | 'lost' | 'needsToken' | 'unknownRepository'

export interface Repositories {
  connection: Connection
  tabs: Tab[]
  /** The sessions are made up. */
  isDemo: boolean
}

/** A repository that is served. `path` is its value for `?repo=`. */
export interface Tab {
  path: string
  project: string
  isCurrent: boolean
  working: number
  waiting: number
  failed: number
  /** Why its folder cannot be read. */
  missing: 'gone' | 'unmounted' | null
}
