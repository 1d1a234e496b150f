import { createHash } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { type Json, number, object, objects, string } from '../../model/json.ts'
import { readObject, readText } from '../../system/files.ts'
import { checkMount } from '../../system/mounts/guard.ts'
import { isPerchHook } from '../../system/spool/command.ts'
import type { Setup, Wiring } from '../wiring.ts'

const EVENTS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'Interrupt',
]

/** In seconds. Codex warns at each start when these two ask for more than 3. */
const timeoutOf = (event: string): number => (event === 'SessionEnd' || event === 'Interrupt' ? 3 : 10)

const ON_BY_DEFAULT_SINCE = '0.124.0'
const TRUST_SINCE = '0.129.0'
const INSTRUCTION_BYTES = 32 * 1024

export const wiring: Wiring = {
  kind: 'merged',
  program: 'codex',
  file: (root) => join(root, 'hooks.json'),
  entries({ command }) {
    const handler = { type: 'command', command: command({ windowsShell: 'powershell' }) }
    // An older version ignores the names that it lacks.
    return Object.fromEntries(EVENTS.map((event) => [event, { hooks: [{ ...handler, timeout: timeoutOf(event) }] }]))
  },
  obstacle,
  instructions({ root }, dir) {
    const config = { ...configIn(root), ...configIn(join(dir, '.codex')) }
    const fallbacks = [config.project_doc_fallback_filenames].flat().flatMap((name) => string(name) ?? [])
    return {
      groups: ['AGENTS.override.md', 'AGENTS.md', ...fallbacks].map((name) => [name]),
      creates: ['AGENTS.md'],
      maxBytes: number(config.project_doc_max_bytes) ?? INSTRUCTION_BYTES,
    }
  },
}

/** Undefined when it is not valid. */
function configIn(folder: string): Json | undefined {
  try {
    return parse(readText(join(folder, 'config.toml')) ?? '')
  } catch {
    return undefined
  }
}

function obstacle(file: string, { root, isAtLeast }: Setup): string | undefined {
  const settings = readObject(file)
  if (!settings) return 'Codex reads only plain JSON: remove the comments and trailing commas from that file.'
  const configPath = join(root, 'config.toml')
  const config = configIn(root)
  if (!config) return `${configPath} is not valid TOML, so perch cannot tell whether Codex runs them.`
  const features = object(config.features)
  if (isAtLeast(ON_BY_DEFAULT_SINCE) === false && features.codex_hooks !== true)
    return `This version of Codex needs codex_hooks = true under [features] in ${configPath}.`
  if ((features.hooks ?? features.codex_hooks) === false)
    return `Hooks are turned off under [features] in ${configPath}.`
  if (isAtLeast(TRUST_SINCE) === false) return undefined

  const states = object(object(config.hooks).state)
  checkMount(root)
  const spellings = [file, join(realpathSync(root), 'hooks.json')]
  for (const { place, hash } of ownHandlers(settings)) {
    const state = spellings.map((path) => object(states[`${path}:${place}`])).find((each) => each.trusted_hash === hash)
    if (!state) return 'Start Codex, and trust them in its "Hooks need review" dialog or with /hooks.'
    if (state.enabled === false) return 'Some are turned off in Codex: turn them on with /hooks.'
  }
  return undefined
}

/** Codex files its trust by a handler's position, as a hash of its settings with the keys in order. */
function ownHandlers(settings: Json): { place: string; hash: string }[] {
  return Object.entries(object(settings.hooks)).flatMap(([name, groups]) => {
    const event = name.replace(/\B[A-Z]/g, '_$&').toLowerCase()
    return objects(groups).flatMap(({ hooks, matcher }, group) =>
      objects(hooks).flatMap(({ command, timeout, type }, index) => {
        if (!isPerchHook(command)) return []
        const identity = JSON.stringify({
          event_name: event,
          hooks: [{ async: false, command, timeout, type }],
          matcher,
        })
        return {
          place: `${event}:${group}:${index}`,
          hash: `sha256:${createHash('sha256').update(identity).digest('hex')}`,
        }
      }),
    )
  })
}
