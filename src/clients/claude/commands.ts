// Slash commands. A transcript has them as markup, and history.jsonl as they were typed.
import { isForModel } from '../shared/records.ts'

/** The built-in commands whose arguments are not for the model. The words after `/fork` begin a session of their own. */
const OWN_COMMANDS = new Set(
  `add-dir advisor agents allowed-tools autocompact background bashes bg branch brief bug cd checkpoint chrome clear color
  config context continue copy cost desktop diff doctor effort exit export extra-usage fast feedback focus fork help hooks
  ide import keybindings login logout mcp memory model name new output-style permissions plugin plugins quit rc
  release-notes reload-plugins reload-skills remote-control remote-env rename reset resume rewind sandbox session settings
  share skills stats status tag tasks teleport terminal-setup theme todos tui undo upgrade usage vim voice`.split(
    /\s+/,
  ),
)
const SUBCOMMAND = /^\/(?:plan (?:open|share)|goal (?:clear|stop|off|reset|none|cancel))\s*$/i
const ASIDE = /^\/(?:btw|compact)\s/
const TASK = /^\/(?:plan|goal)\s/
const TASK_TAKEN = /^<local-command-stdout>(?:(?:Enabled|Turned on) plan mode|Goal set)/

/** False for a shell line, and for a command that has no words for the model. */
export function hasWordsForModel(line: string): boolean {
  return isForModel(line, OWN_COMMANDS) && !SUBCOMMAND.test(line)
}

/** Its words are answered outside any turn. */
export const isAside = (line: string): boolean => ASIDE.test(line)

/** A built-in command that sets the model to work, if its output says so. */
export const givesTask = (line: string): boolean => TASK.test(line)
export const tookTask = (output: string): boolean => TASK_TAKEN.test(output)

/** The command that this markup stands for. Any other text stays as it is. */
export function asTyped(text: string): string {
  if (!/^<command-(?:message|name)>/.test(text) || !/<\/(?:command-\w+|skill-format)>\s*$/.test(text.slice(-40)))
    return text
  const name = /<command-name>\/?([^<]+)</.exec(text)?.[1]
  const args = /<command-args>(?:(.*)<\/command-args>)?/s.exec(text)?.[1] ?? ''
  return name ? `/${name} ${args}`.trim() : text
}
