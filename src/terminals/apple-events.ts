// Scripts a terminal on macOS. That takes the user's Automation permission, which macOS asks for at the first event.
import { Failure, messageOf } from '../model/errors.ts'
import { appleScript, type Runner } from '../system/programs/runner.ts'

export interface Scriptable {
  label: string
  bundleId: string
}

/** The script waits while macOS asks for the permission. */
const PROMPT_MS = 60_000

/** Prints 0 if events are allowed, -1743 if refused, -1744 if not yet asked, and -600 if nothing runs. It never asks. */
const PERMISSION = `ObjC.import('Foundation')
ObjC.import('CoreServices')
ObjC.bindFunction('AEDeterminePermissionToAutomateTarget', ['int', ['void *', 'unsigned int', 'unsigned int', 'bool']])
function run(argv) {
  const ANY = 0x2a2a2a2a
  const target = $.NSAppleEventDescriptor.descriptorWithBundleIdentifier(argv[0])
  return String($.AEDeterminePermissionToAutomateTarget(target.aeDesc, ANY, ANY, false))
}`

/** For what the user asked for. `body` must be a constant, and finds the values in `argv`. */
export function tell(run: Runner, app: Scriptable, body: string, ...values: string[]): Promise<string> {
  return run(scriptFor(app, body, values), { timeout: PROMPT_MS }).catch((error) => {
    throw new Failure(explained(app, messageOf(error)))
  })
}

/** For a check in the background, which must not bring up the system's question. Throws a `Failure` until allowed. */
export async function askQuietly(run: Runner, app: Scriptable, body: string): Promise<string> {
  const status = await run(['osascript', '-l', 'JavaScript', '-e', PERMISSION, app.bundleId])
  if (status.trim() !== '0') throw new Failure(`perch may not ask ${app.label}`)
  return (await run(scriptFor(app, body, []))).trim()
}

/** Any event would launch it. `running` is answered without one. */
function scriptFor({ bundleId }: Scriptable, body: string, values: string[]): string[] {
  const app = `application id "${bundleId}"`
  const script = `if ${app} is not running then error "not running" number -600\ntell ${app}\n${body}\nend tell`
  return appleScript(script, ...values)
}

/** osascript prints "12:34: execution error: Text (-1743)". The text may be in any language, so the number decides. */
function explained({ label }: Scriptable, message: string): string {
  const [, stage, text = message, code] = /(syntax|execution) error: (.*) \((-?\d+)\)$/s.exec(message) ?? []
  // Ghostty gives the same number when its own setting forbids scripts.
  if (code === '-1743' && !text.includes('macos-applescript'))
    return `macOS has not allowed control of ${label}: see Privacy & Security, Automation, in System Settings`
  if (code === '-600' || code === '-609') return `${label} is not running`
  if (code === '-1712' || message.endsWith('did not finish in time'))
    return `${label} did not answer. If macOS asks whether to allow control of it, allow that and try again`
  if (stage !== 'syntax') return text
  return code === '-1728' ? `${label} is not installed` : `this version of ${label} cannot be scripted: update it`
}
