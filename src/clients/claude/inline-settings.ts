// Settings that are given as JSON on the command line may hold secrets. Only the keys that restrict are kept.
import { isObject, object, objects, parseObject, string } from '../../model/json.ts'
import type { Options } from '../../model/options.ts'

/** These restrict nothing. Any key that is not known may. */
const PLAIN =
  /^(?:\$schema|model|fallbackModel|modelSettings|effortLevel|alwaysThinkingEnabled|fastMode|outputStyle|language|theme|verbose|statusLine|spinner\w+|attribution|includeCoAuthoredBy|preferredNotifChannel|cleanupPeriodDays|apiKeyHelper|skipDangerousModePermissionPrompt)$/
/** The transcript has the mode. */
const PLAIN_PERMISSIONS = ['allow', 'additionalDirectories', 'defaultMode']
/** The hooks that cannot stop a prompt or a tool. */
const PLAIN_HOOKS = /^(?:Session(?:Start|End)|Notification|Stop\w*|Subagent(?:Start|Stop)|PostToolUse\w*|\w+Compact)$/
/** cmux adds these to every session, to show its state. */
const CMUX_HOOK = /cmux\b\S* (?:claude-hook|hooks claude) [\w-]+$/i
/** The client's own switches, and what decides which programs and hosts it reaches. */
const STRICT_VARIABLE = /^(?:CLAUDE|DISABLE_|PATH$|SHELL$)|PROXY/i

export function splitSettings(value: string): Options | undefined {
  const settings = parseObject(value.trim())
  if (!settings) return undefined
  const { permissions = {}, ...others } = settings
  if (!isObject(permissions)) return undefined
  const kept = Object.entries(permissions).filter(isLimit)
  const left = Object.entries(permissions).filter((entry) => !isLimit(entry))
  const isStrict = left.some(([key]) => !PLAIN_PERMISSIONS.includes(key)) || !Object.entries(others).every(isPlain)
  return {
    ...(kept.length > 0 && { keptSettings: [JSON.stringify({ permissions: Object.fromEntries(kept) })] }),
    ...(left.length + Object.keys(others).length > 0 && { [isStrict ? 'strictSettings' : 'plainSettings']: null }),
  }
}

function isLimit([key, value]: [string, unknown]): boolean {
  if (key === 'deny' || key === 'ask') return Array.isArray(value) && value.every((rule) => typeof rule === 'string')
  return (key === 'disableBypassPermissionsMode' || key === 'disableAutoMode') && value === 'disable'
}

function isPlain([key, value]: [string, unknown]): boolean {
  const entries = Object.entries(object(value))
  if (key === 'env') return !entries.some(([name]) => STRICT_VARIABLE.test(name))
  return key === 'hooks' ? entries.every(isPlainHook) : PLAIN.test(key)
}

function isPlainHook([event, groups]: [string, unknown]): boolean {
  const hooks = objects(groups).flatMap((group) => objects(group.hooks))
  return (
    PLAIN_HOOKS.test(event) || hooks.every((hook) => hook.async === true || CMUX_HOOK.test(string(hook.command) ?? ''))
  )
}
