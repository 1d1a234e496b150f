// What a feature is. Each member is optional, and its code is loaded only when it is used.

import type { Hono } from 'hono'
import type { SessionApi, Update } from '../engine/api.ts'
import type { Config } from '../engine/config.ts'
import type { Engine } from '../engine/engine.ts'
import type { Extension } from '../engine/extension.ts'
import type { Environment } from '../system/environment.ts'
import type { DesktopAdditions, DesktopState } from '../ui/desktop.ts'
import type { Command } from '../ui/terminal/command.ts'

export interface Feature {
  /** By name. Parsing, help and completions are made from these. */
  commands?: Record<string, Command>
  /** Its settings and tables, which every process that opens the store needs. */
  extension?(): Promise<{ extension: Extension }>
  /** What it does in the daemon. */
  service?(): Promise<{ start(context: FeatureContext): Service | Promise<Service> }>
}

export interface Service {
  /** They are served behind the token. */
  routes?: Hono
  /** Called for each further folder that the user names. Gives the query with which the page shows it. */
  addFolder?(dir: string): Promise<Record<string, string>>
  /** Called each time that the desktop is drawn. Gives its items for the tray's menu, and its sprite. */
  desktop?(state: DesktopState): Promise<DesktopAdditions>
  stop?(): unknown
}

/** What the daemon gives to whatever runs in it. */
export interface DaemonContext {
  sessions: SessionApi
  /** Subscribes to the sessions that are not hidden, until the function that it gives is called. */
  follow(listener: (update: Update) => void): () => void
  /** These two change while the daemon runs, so ask each time. */
  env(): Environment
  config(): Config
  now(): number
  log(message: string): void
}

export interface FeatureContext extends DaemonContext {
  /** For the feature's own tables, and for what the session API does not tell. */
  engine: Engine
  port: number
  /** The folder that was named at the start. */
  dir: string | undefined
  /** This daemon takes the place of another, so `dir` was named to that one. */
  isHandedOver?: boolean | undefined
  /** The sessions are made up. */
  isDemo: boolean
}
