// A thread's settings, which Codex records with each turn and whenever they change.
import { type Json, object, objects, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/secrets.ts'
import { folderNamed } from './calls.ts'
import type { Handler, ParserState } from './state.ts'

export const turnContext: Handler = (context, state, say, turn) => {
  folderNamed(context, state, say, turn)
  settingsRead(context, state, say, turn)
}

export const settingsApplied: Handler = ({ thread_settings }, state, say, turn) =>
  settingsRead(object(thread_settings), state, say, turn)

const settingsRead: Handler = (settings, state, say) => {
  const model = string(settings.model)
  if (!model || state.part?.role !== 'transcript') return
  const effort = string(settings.effort ?? settings.reasoning_effort)
  const [approval, reviewer] = [string(settings.approval_policy), string(settings.approvals_reviewer)]
  const words = { model, effort, sandbox: sandboxOf(settings), approval, reviewer }
  if (!hasChanged(Object.values(words).join(' '), state)) return
  const options = Object.fromEntries(Object.entries(words).map(([name, word]) => [name, word ? [word] : []]))
  say({ type: 'options', options })
}

function hasChanged(settings: string, state: ParserState): boolean {
  if (settings === state.settings) return false
  state.settings = storable(settings, LIMITS.idChars)
  return true
}

/** As `--sandbox` names it, or `custom` for permissions that the flag cannot name. */
function sandboxOf({ sandbox_policy, permission_profile, active_permission_profile }: Json): string | undefined {
  const [policy, profile] = [object(sandbox_policy), object(permission_profile)]
  if (profile.type === 'disabled') return 'danger-full-access'
  if (string(object(active_permission_profile).id)?.startsWith(':') === false) return 'custom'
  if (sandbox_policy || !permission_profile) return string(policy.type ?? policy.mode)
  const { type, entries } = object(profile.file_system)
  if (type !== 'restricted') return 'custom'
  return objects(entries).some(({ access }) => access === 'write') ? 'workspace-write' : 'read-only'
}
