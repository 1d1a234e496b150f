// Claude Code brings back its model, its agent and most modes by itself. docs/resume.md has what it drops.
import { join, resolve } from 'node:path'
import { type Json, object, string } from '../../model/json.ts'
import type { Options } from '../../model/options.ts'
import { expandPath } from '../../system/environment.ts'
import { readObject, statOf } from '../../system/files.ts'
import { asStarted, type ClientOptions, type SessionOptions } from '../options.ts'
import { splitSettings } from './inline-settings.ts'

const BYPASS = 'bypassPermissions'
/** Where no setting names one. */
const USUAL_EFFORT = 'medium'

export const options: ClientOptions = {
  flags: {
    model: { names: ['--model'], takes: 'word' },
    fallbackModel: { names: ['--fallback-model'], takes: 'word' },
    effort: { names: ['--effort'], takes: 'word' },
    agent: {
      names: ['--agent'],
      takes: 'word',
      files: (name, { root, cwd }) =>
        [root, ...(cwd ? [join(cwd, '.claude')] : [])].map((folder) => join(folder, 'agents', `${name}.md`)),
      restricts: true,
    },
    // `modeOf` gives `acceptEdits` and `auto` only in place of something looser.
    mode: {
      names: ['--permission-mode'],
      takes: 'word',
      safe: ['default', 'plan', 'dontAsk', 'acceptEdits', 'auto'],
      instead: 'default',
    },
    folders: { names: ['--add-dir'], takes: 'path', many: 'following' },
    settings: { names: ['--settings'], takes: 'path', split: splitSettings, restricts: true },
    // The three parts of inline settings.
    keptSettings: { names: ['--settings'], takes: 'rule', restricts: true },
    strictSettings: { names: ['--settings'], takes: 'text', restricts: true },
    plainSettings: { names: ['--settings'], takes: 'text' },
    settingSources: { names: ['--setting-sources'], takes: 'rule', restricts: true },
    mcp: { names: ['--mcp-config'], takes: 'path', many: 'following' },
    strictMcp: { names: ['--strict-mcp-config'], restricts: true },
    plugins: { names: ['--plugin-dir'], takes: 'path', many: 'repeated', restricts: true },
    tools: { names: ['--tools'], takes: 'rule', many: 'following', restricts: true },
    denied: { names: ['--disallowed-tools', '--disallowedTools'], takes: 'rule', many: 'following', restricts: true },
    restricted: { names: ['--restricted'], restricts: true },
    safeMode: { names: ['--safe-mode'], restricts: true },
    bare: { names: ['--bare'], restricts: true },
    chrome: { names: ['--chrome'] },
    noChrome: { names: ['--no-chrome'], restricts: true },
    allowed: { names: ['--allowedTools', '--allowed-tools'], takes: 'rule', many: 'following', loosens: true },
    mayBypass: { names: ['--allow-dangerously-skip-permissions'], loosens: true },
    agents: { names: ['--agents'], takes: 'text', restricts: true },
    systemPrompt: { names: ['--system-prompt'], takes: 'text' },
    addedPrompt: { names: ['--append-system-prompt'], takes: 'text' },
  },
  shorthands: { '--dangerously-skip-permissions': { mode: [BYPASS] } },
  skips: /^(?:-[rcw]|--(?:resume|continue|worktree|session-id|fork-session|verbose|ide))$/,
  choose,
  looseModes,
}

function choose(session: SessionOptions): Options {
  const { mode: _, ...chosen } = asStarted(session)
  const { latest } = session
  if (Object.keys(latest).length === 0) return chosen
  const settings = settingsOf(session)
  const [mode, folders] = [modeOf(session, settings), foldersOf(session, settings)]
  return {
    ...chosen,
    ...(latest.pickedModel?.length && { model: latest.pickedModel }),
    ...(latest.effort && latest.effort[0] !== usualEffort(session, settings) && { effort: latest.effort }),
    ...(mode && { mode: [mode] }),
    ...(folders && { folders }),
    // Only one of them would count.
    ...(chosen.settings && chosen.keptSettings && { keptSettings: null }),
  }
}

function looseModes(session: SessionOptions, given: Options): string[] {
  const mode = given.mode?.[0] ?? session.latest.mode?.[0] ?? usualMode(settingsOf(session))
  return mode === BYPASS || mode === 'acceptEdits' || mode === 'auto' ? [mode] : []
}

/** The user's own, the one that counts most first. A file that `--settings` named is not among them. */
function settingsOf({ cwd, root }: SessionOptions): Json[] {
  const inProject = cwd ? ['settings.local.json', 'settings.json'].map((name) => join(cwd, '.claude', name)) : []
  return [...inProject, join(root, 'settings.json')].flatMap((path) => (statOf(path) ? [readObject(path) ?? {}] : []))
}

function usualEffort({ latest }: SessionOptions, settings: Json[]): string {
  const ofModel = ({ modelSettings }: Json): unknown =>
    object(object(modelSettings)[latest.model?.[0] ?? '']).effortLevel
  return (
    [...settings.map(ofModel), ...settings.map(({ effortLevel }) => effortLevel)].map(string).find(Boolean) ??
    USUAL_EFFORT
  )
}

const named = (mode: string | undefined): string | undefined => (mode === 'manual' ? 'default' : mode)

function usualMode(settings: Json[]): string | undefined {
  return named(settings.map(({ permissions }) => string(object(permissions).defaultMode)).find(Boolean))
}

function modeOf({ started, latest, mayLoosen }: SessionOptions, settings: Json[]): string | undefined {
  const mode = named(latest.mode?.[0])
  const usual = usualMode(settings)
  // The settings may not be the ones that it will read.
  const isChosen = ['mode', 'settings', 'plainSettings', 'settingSources'].some((name) => name in started)
  switch (mode) {
    case 'plan':
    case 'dontAsk':
      return mode
    // The client takes this for no choice, and goes by its settings.
    case 'default':
      return isChosen || (usual && usual !== mode) ? mode : undefined
    case BYPASS:
      return usual !== BYPASS || mayLoosen ? mode : undefined
    case 'acceptEdits':
    case 'auto': {
      const ofFile = usualMode(
        (started.settings ?? []).map((path) => (statOf(path)?.isFile() && readObject(path)) || {}),
      )
      return usual === BYPASS || ofFile === BYPASS || mayLoosen ? mode : undefined
    }
    default:
      return undefined
  }
}

/** The transcript also lists the folders that settings add, which need no flag. */
function foldersOf({ latest, cwd, env }: SessionOptions, settings: Json[]): string[] | undefined {
  const folders = new Set([...(latest.folders ?? []), ...(latest.addedFolders ?? [])])
  if (folders.size === 0) return undefined
  for (const folder of settings.flatMap(({ permissions }) => object(permissions).additionalDirectories)) {
    if (typeof folder === 'string') folders.delete(resolve(expandPath({ ...env, cwd: cwd ?? env.cwd }, folder)))
  }
  return [...folders]
}
