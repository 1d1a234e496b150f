// Reads config.json.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import { NOTE_TAKERS } from '../clients/index.ts'
import { Failure, parsingMessageOf } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import type { Setting, Values } from '../model/setting.ts'
import { flag, listOf, orElse, section, setting, text } from '../model/setting.ts'
import { dataFolder, type Environment, recordedPath } from '../system/environment.ts'
import { fileSignature, statOf } from '../system/files.ts'
import { configuredClient, type Root, rootsOf } from './ingest/roots.ts'
import type { HideRule } from './store/filter.ts'

const flagOrPath = setting('true, false or the path of your Windows profile', (given) =>
  typeof given === 'boolean' || (typeof given === 'string' && given.trim()) ? given : undefined,
)

const ownSettings = {
  roots: orElse(listOf(section({ client: text, path: text, label: orElse(text, null) })), []),
  hide: orElse(
    listOf(
      section({
        folder: orElse(text, null),
        client: orElse(text, null),
        agent: orElse(text, null),
        headless: orElse(flag, null),
      }),
    ),
    [],
  ),
  wsl: orElse(flagOrPath, null),
}

type Settings = Values<typeof ownSettings>

/** docs/config.md describes the settings. Features add sections of their own: see `Extension`. */
export interface Config {
  roots: Settings['roots']
  hide: readonly HideRule[]
  wsl: Settings['wsl']
}

/** As the file has it, before its hide rules are checked. */
type Written = Omit<Config, 'hide'> & Settings

export interface WithSettings {
  /** Its keys in config.json, by section. Declare their types by adding to `Config`. */
  settings?: Record<string, Record<string, Setting<unknown>>>
}

export interface LoadedConfig {
  config: Config
  roots: Root[]
  /** Differs once the file has changed. */
  configSignature: string
  /** False when there is no file, or it is empty. */
  hasConfigFile: boolean
}

export function configFile(env: Environment): string {
  return join(dataFolder(env), 'config.json')
}

export function configSignature(env: Environment): string {
  return fileSignature(configFile(env))
}

export function loadConfig(env: Environment, extensions: readonly WithSettings[]): LoadedConfig {
  const file = configFile(env)
  // Taken first, so that a change during the read is noticed later.
  const signature = configSignature(env)
  try {
    const content = contentOf(file)
    const config = readConfig(content, extensions)
    return {
      config: withHideRules(env, config),
      roots: rootsOf(env, config.roots),
      configSignature: signature,
      hasConfigFile: content !== undefined,
    }
  } catch (error) {
    throw new Failure(`${file}: ${parsingMessageOf(error)}`)
  }
}

export function readConfig(content: unknown, extensions: readonly WithSettings[]): Written {
  const shapes: NonNullable<WithSettings['settings']> = {}
  for (const [name, shape] of extensions.flatMap(({ settings = {} }) => Object.entries(settings))) {
    shapes[name] = { ...shapes[name], ...shape }
  }
  const sections = Object.entries(shapes).map(([name, shape]) => [name, section(shape)])
  return section({ ...ownSettings, ...Object.fromEntries(sections) })(content, '') as unknown as Written
}

function withHideRules(env: Environment, config: Written): Config {
  const rules = hideRules(env, config.hide)
  const folders = NOTE_TAKERS.map((taker) => taker.workFolder(taker.root(env)))
  return {
    ...config,
    // Worked out each time: any rule slows a search, and a note taker may be installed while the daemon runs.
    get hide() {
      return [...rules, ...folders.filter(statOf).map((folder) => ({ folder, client: null, headless: null }))]
    },
  }
}

function hideRules(env: Environment, rules: Settings['hide']): HideRule[] {
  return rules.map(({ folder, client, agent, headless }, index) => {
    const name = `hide[${index}]`
    if (client && agent) throw new Failure(`"${name}" has both a client and an agent. Keep one`)
    if (folder === null && client === null && agent === null && headless === null) {
      throw new Failure(`"${name}" would hide every session. Give it a folder, a client, an agent or headless`)
    }
    return {
      folder: folder && recordedPath({ ...env, cwd: env.home }, folder),
      // A misspelt client would hide nothing, so it is checked. A program may post hooks under any name.
      client: client ? configuredClient(client, `${name}.client`).name : (agent?.trim().toLowerCase() ?? null),
      headless,
    }
  })
}

function contentOf(file: string): unknown {
  const stats = statOf(file)
  if (!stats) return undefined
  if (!stats.isFile()) throw new Error('it is not a file')
  if (stats.size > LIMITS.configBytes) throw new Error(`it is larger than ${LIMITS.configBytes} bytes`)
  const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file))
  const errors: ParseError[] = []
  const content: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [first] = errors
  if (!first) return content
  const line = text.slice(0, first.offset).split('\n').length
  throw new Error(`line ${line} is not valid JSON: ${printParseErrorCode(first.error)}`)
}
