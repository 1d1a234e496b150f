// Gemini CLI, and the clients made from it, let a setting name their instruction files.
import { join } from 'node:path'
import { parse } from 'jsonc-parser/lib/esm/main.js'
import type { Instructions } from '../../features/board/plan/instructions.ts'
import { object, string } from '../../model/json.ts'
import { readText } from '../../system/files.ts'

/** `folders` hold the settings, the project's before the user's. All the files that are named are read. */
export function contextFiles(folders: string[], usual: string[]): Instructions {
  const [names = usual] = folders
    .map((folder) => object(parse(readText(join(folder, 'settings.json')) ?? '')))
    .map((settings) => [object(settings.context).fileName ?? settings.contextFileName].flat())
    .map((named) => named.flatMap((name) => string(name) ?? []))
    .filter((named) => named.length > 0)
  return { groups: [names], creates: names, imports: true }
}
