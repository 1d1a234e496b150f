// What a tool call is about, in the shapes that Codex has had: a function, a patch, or JavaScript ("code mode").
import { type Todo, todoStatus, type WaitReason } from '../../../model/events.ts'
import { type Json, number, object, objects, parseObject, string } from '../../../model/json.ts'

export interface Call {
  name: string
  detail: string
  asks?: WaitReason
  todos?: Todo[]
  command?: string
  patch?: string
  script?: string
  workdir?: string | undefined
  /** The number of the running command that it polls. */
  polls?: number | undefined
}

const PATCH_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/m
const SHELL = /^(exec_command|shell|shell_command|local_shell|unified_exec|container\.exec)$/
const SCRIPT_CHARS = 32 * 1024
const LITERAL = String.raw`("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60[^\x60]*\x60)`
const SCRIPT_COMMAND = new RegExp(String.raw`\bcmd["']?\s*:\s*${LITERAL}`)
const SCRIPT_COMMANDS = new RegExp(SCRIPT_COMMAND, 'g')
/** A script that begins by running a command that is written out in full, and calls no other tool. */
const LONE_COMMAND =
  /^(?:\s*\/\/.*\n)*\s*(?:text\(|(?:const|let) \w+ = )?await tools\.exec_command\(\{\s*"?cmd"?\s*:\s*("(?:[^"\\]|\\.)*")\s*(?=[,}])/
const WORKDIR = /\bworkdir"?\s*(?::\s*("(?:[^"\\]|\\.)*")\s*[,}])?/
const SCRIPT_STEP = new RegExp(String.raw`\bstep["']?\s*:\s*${LITERAL}\s*,\s*["']?status["']?\s*:\s*${LITERAL}`, 'g')

export function describeCall(payload: Json): Call {
  const name = string(payload.name) ?? 'shell'
  const input = string(payload.input)
  if (input && name === 'exec') return fromScript(input.slice(0, SCRIPT_CHARS))
  if (input) return name === 'apply_patch' ? { name, detail: firstFile(input), patch: input } : { name, detail: '' }

  const args = object(parseObject(string(payload.arguments)) ?? payload.action)
  if (name === 'request_user_input') {
    return { name, detail: string(objects(args.questions)[0]?.question) ?? '', asks: 'question' }
  }
  if (name === 'update_plan') {
    return { name, detail: '', todos: objects(args.plan).flatMap(({ step, status }) => todo(string(step), status)) }
  }
  if (name === 'write_stdin') return { name, detail: '', polls: number(args.session_id) }
  const patch = name === 'apply_patch' && string(args.input ?? args.patch)
  if (patch) return { name, detail: firstFile(patch), patch }
  const command = SHELL.test(name) && commandText(args.cmd ?? args.command ?? args.input)
  if (command) return { name, detail: command, command, workdir: string(args.workdir ?? args.working_directory) }
  return { name, detail: string(args.task_name ?? args.path ?? args.query ?? args.url) ?? '' }
}

/** The script is not run, so only arguments that are written out can be seen. */
function fromScript(script: string): Call {
  const name = /\btools\.(?!update_plan)(\w+)\(/.exec(script)?.[1]
  const steps = script.includes('tools.update_plan(') ? [...script.matchAll(SCRIPT_STEP)] : []
  const todos = steps.flatMap(([, step, status]) => todo(unquote(step), unquote(status)))
  const detail =
    name === 'apply_patch'
      ? /\*\*\* (?:Add|Update|Delete) File: ([^\\\n]+)/.exec(script)?.[1]
      : unquote(SCRIPT_COMMAND.exec(script)?.[1])
  if (todos.length === 0) return { name: name ?? 'exec', detail: detail ?? '', script }
  return { name: name ?? 'update_plan', detail: detail ?? '', todos, script }
}

export function loneCommand(script: string): Pick<Call, 'command' | 'workdir'> | undefined {
  const [start, literal] = LONE_COMMAND.exec(script) ?? []
  const command = start && string(parseObject(`{"text":${literal}}`)?.text)
  const rest = script.slice(start?.length)
  if (!command || script.length >= SCRIPT_CHARS || /\btools\b/.test(rest)) return undefined
  const [named, workdir] = WORKDIR.exec(rest) ?? []
  return named && !workdir ? undefined : { command, workdir: workdir && unquote(workdir) }
}

/** A script that patches may only quote such a call, in a file's text. */
export function scriptCommands(script: string): string[] {
  if (!script.includes('tools.exec_command(') || script.includes('*** Begin Patch')) return []
  return [...script.matchAll(SCRIPT_COMMANDS)].flatMap(([, literal]) => unquote(literal) || [])
}

function unquote(literal: string | undefined): string | undefined {
  return string(parseObject(`{"text":${literal}}`)?.text) ?? literal?.slice(1, -1)
}

function todo(content: string | undefined, status: unknown): Todo[] {
  return content ? [{ content, status: todoStatus(status) }] : []
}

function firstFile(patch: string): string {
  return PATCH_FILE.exec(patch)?.[1] ?? ''
}

/** A command as it would be typed, without the shell that Codex wraps around it. */
export function commandText(command: unknown): string | undefined {
  if (!Array.isArray(command)) return string(command)
  const words = command.filter((word) => typeof word === 'string')
  const isWrapped = /^(-l?c|-Command)$/.test(words.at(-2) ?? '') && /(sh|shell)(\.exe)?$/.test(words[0] ?? '')
  return string(isWrapped ? words.at(-1) : words.join(' '))
}

/** For `cd FOLDER && apply_patch <<EOF`. */
export function folderEntered(command: string): string | undefined {
  const [, double, single, bare] = /^\s*cd +(?:"([^"\n]+)"|'([^'\n]+)'|([^\s;&]+)) *(?:&&|;|\n)/.exec(command) ?? []
  return double ?? single ?? bare
}

/** A result is a text, a list of parts or, in the earliest rollouts, an object around the text. */
export function outputText(output: unknown): string {
  const whole = string(output) ?? string(object(output).content)
  return (
    whole ??
    objects(output)
      .flatMap(({ text }) => string(text) ?? [])
      .join('\n')
  )
}
