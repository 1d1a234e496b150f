// How a client is told to call perch, and where it reads instructions. A client only declares this; ../engine/hooks edits the files.

import { join } from 'node:path'
import { parse } from 'jsonc-parser/lib/esm/main.js'
import type { Json } from '../model/json.ts'
import { object, string } from '../model/json.ts'
import type { Environment } from '../system/environment.ts'
import { readObject, readText } from '../system/files.ts'
import type { HookOptions } from '../system/spool/command.ts'

export type Wiring = MergedWiring | OwnWiring

interface Common {
  /** Its program's name. One on the PATH shows that the client is here, and is asked its `--version`. */
  program: string
  /** The file that holds the hooks for every project. */
  file(root: string, env: Environment): string
  /** The same for one project, relative to it. `perch init` wires it. */
  projectFile?: string
  /** How it finds the instructions of the project in `dir`. */
  instructions?(setup: Setup, dir: string): Instructions
  /** Why the client will not run the hooks that `file` holds, with what to do about it. */
  obstacle?(file: string, setup: Setup): string | undefined
}

/** Entries among the user's own, in a JSON file of the form `{"hooks": {"<event>": [entry, ...]}}`. */
export interface MergedWiring extends Common {
  kind: 'merged'
  /**
   * One entry for each event that this version accepts: a handler, or a group with handlers under `hooks`.
   * Throws, with the cause, for a version that cannot be wired.
   */
  entries(setup: Setup): Record<string, Json>
  /** Top-level keys that the client requires, added when the file lacks them. */
  defaults?: Json
}

/** A file that is wholly perch's: a plugin, an extension, or one of a folder of hook files. */
export interface OwnWiring extends Common {
  kind: 'own'
  /** Must hold a `command`, or else `OWN_FILE_MARK` in a comment. A file with neither is not perch's to touch. */
  text(setup: Setup): string
}

/** How a client finds a project's instructions. Names are relative to a folder, and spelled with `/`. */
export interface Instructions {
  /** In order of preference: it reads the first group that has a file, and none after it. */
  groups: string[][]
  /** Where a file hides later groups, beside its own folder: in the repository, or in any folder above or below. */
  hides?: 'repository' | 'everywhere'
  /** The files that may be made for it, best first. */
  creates: string[]
  /** It reads what a line such as `@AGENTS.md` names. */
  imports?: boolean
  /** It cuts its instructions off here, counted from the top of the repository down to where it runs. */
  maxBytes?: number
  /** Names among `groups` that the installed version does not know yet. */
  unknown?: string[]
}

export const OWN_FILE_MARK = 'Written by `perch hooks install`.'

export interface Setup {
  env: Environment
  root: string
  /** The shell command that hands the payload on its stdin to perch. */
  command(options?: HookOptions): string
  /** Whether every copy on the PATH is at least this version. Undefined when none tells its version. */
  isAtLeast(version: string): boolean | undefined
}

/** The command for a client whose shell on Windows is not known. */
export function posixCommand({ env, command }: Setup): string {
  if (env.platform === 'win32') throw new Error('perch does not know how this client runs a hook on Windows')
  return command()
}

/** The `obstacle` of the clients that share Claude Code's switch. */
export function allHooksDisabled(file: string): string | undefined {
  return readObject(file)?.disableAllHooks === true ? 'Remove "disableAllHooks" from that file.' : undefined
}

/**
 * Gemini CLI and its forks let a setting name their instruction files, and read all that it names.
 * `folders` hold the settings, the project's before the user's.
 */
export function contextFiles(folders: string[], usual: string[]): Instructions {
  const [names = usual] = folders
    .map((folder) => object(parse(readText(join(folder, 'settings.json')) ?? '')))
    .map((settings) => [object(settings.context).fileName ?? settings.contextFileName].flat())
    .map((named) => named.flatMap((name) => string(name) ?? []))
    .filter((named) => named.length > 0)
  return { groups: [names], creates: names, imports: true }
}
