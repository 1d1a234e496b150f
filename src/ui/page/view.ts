// What the page's shell and its views know of each other. A feature exports its `View` from page/public.ts, and
// surfaces/web/page/views.ts lists it.
import type { ComponentChildren, ComponentType } from 'preact'

export interface View {
  /** Its value for `?view=`. */
  name: string
  label: string
  Page: ComponentType<ViewProps>
  /** Its own keys, and what each does, for the help. */
  keys?: [keys: string, does: string][]
}

export interface ViewProps {
  /** The server's time at its last message. */
  now: number
  /** Changes when sessions come, go or change state: pass it to `useAnswer` to ask again. */
  version: string
  /** The names of the repositories that are served. */
  projects: string[]
  /** Changes as a session goes on. Undefined for one that is not in the chosen repository. */
  lastEventOf(session: { client: string; id: string }): number | undefined
}

/** Keeps the page's one connection to the daemon, and draws `children` again at each message. */
export type Feed = ComponentType<{ children(connection: Connection, server: Server | null): ComponentChildren }>

export type Connection = 'connecting' | 'live' | 'lost' | 'needsToken' | 'unknownRepository'

/** What the daemon said last. */
export interface Server extends Omit<ViewProps, 'projects'> {
  /** Changes when the daemon restarts. */
  id: string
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
}
