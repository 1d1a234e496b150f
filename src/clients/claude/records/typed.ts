// Tells what was typed from the tags that the client, an editor, an app or another agent puts in the user's turn.
import { isForModel } from '../../shared/records.ts'

/** Context for the model, which may stand before the typed words. Conductor's is `system_instruction`, Zed's `context`. */
const CONTEXT =
  /^<(system-reminder|system[_-]instruction|ide_\w+|uploaded_files|artifact-view-context|[\w-]+-hook|local-command-caveat|context(?= ref="))(?:>| \w+=")/
/** A whole message that nobody typed here. Another session's may come after a line that says so. */
const MESSAGE =
  /^(?:(?:Another Claude session|A peer session) sent a message[^\n]{0,40}\n)?<(\w+-notification|(?:teammate|agent|cross-session)-message|scheduled-task|channel(?= source=)|tick|(?:ci-monitor|side-sessions)-event|mcp-\w+-update|fork-boilerplate|create-pr-command)[ >]/
/** Of those, the ones that hold a task or a report. */
const WITH_WORDS = /-message$|^scheduled-task$|^channel$/
/** Neither a hook's payload nor the history has a field that tells this from a typed prompt. */
export const APPROVED_PLAN = 'Implement the following plan:\n\n'
const PASTE_TAG = /\n{0,2}<pasted_content id="\w+">\n|\n<\/pasted_content id="\w+">\n?/g

export interface Message {
  /** Its closing tag is there too, so it is more than a mention. */
  isWhole: boolean
  /** What someone may search for. */
  words: string
  /** The name of the schedule that sent it. */
  schedule?: string | undefined
}

export function messageIn(text: string): Message | undefined {
  const tag = MESSAGE.exec(text)?.[1]
  if (!tag) return undefined
  // Teammates also send each other JSON, such as a notice that one is idle.
  const bodies = WITH_WORDS.test(tag) ? bodiesOf(tag, text).filter((body) => !body.startsWith('{"type":')) : []
  const schedule = /^<scheduled-task name="([^"]+)"/.exec(text)?.[1]
  return { isWhole: text.includes(`</${tag}>`), words: bodies.join('\n\n'), schedule }
}

function bodiesOf(tag: string, text: string): string[] {
  return text
    .split(`<${tag}`)
    .slice(1)
    .map((each) => (each.slice(each.indexOf('>') + 1).split(`</${tag}>`, 1)[0] ?? '').trim())
}

/** What follows the blocks of context at its start. */
export function withoutContext(text: string): string {
  let rest = text
  for (;;) {
    const start = rest.trimStart()
    const tag = CONTEXT.exec(start)?.[1]
    const end = tag ? start.indexOf(`</${tag}>`) : -1
    if (end < 0) return rest
    rest = start.slice(end + `</${tag}>`.length).trimStart()
  }
}

/** The client sets a paste apart with tags, on lines of their own. */
export function withoutPasteTags(text: string): string {
  return text.includes('<pasted_content id="') ? text.replace(PASTE_TAG, '\n').trim() : text
}

// Slash commands. A transcript has them as markup, and history.jsonl as they were typed.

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
