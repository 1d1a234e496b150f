// Reads config.json.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import { CLIENTS, NOTE_TAKERS } from '../clients/index.ts'
import { ConfigError, Failure, parsingMessageOf } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import type { Values } from '../model/setting.ts'
import { flag, listOf, orElse, section, text } from '../model/setting.ts'
import { dataFolder, type Environment } from '../system/environment.ts'
import { statOf } from '../system/files.ts'
import type { Extension } from './extension.ts'
import { configuredClient, configuredPath, type Root, rootsOf } from './ingest/roots.ts'

const ownSettings = {
  roots: orElse(listOf(section({ client: text, path: text, label: orElse(text, null) })), []),
  hide: orElse(
    listOf(section({ folder: orElse(text, null), client: orElse(text, null), headless: orElse(flag, null) })),
    [],
  ),
}

/** docs/config.md describes the settings. Features add sections of their own: see `Extension`. */
export interface Config extends Values<typeof ownSettings> {}

export interface LoadedConfig {
  config: Config
  roots: Root[]
  /** Differs once the file has changed. */
  configSignature: string
}

export function configFile(env: Environment): string {
  return join(dataFolder(env), 'config.json')
}

export function configSignature(env: Environment): string {
  const stats = statOf(configFile(env))
  return [stats?.ino, stats?.size, stats?.ctimeMs].join()
}

export function loadConfig(env: Environment, extensions: readonly Extension[]): LoadedConfig {
  const file = configFile(env)
  // Taken first, so that a change during the read is noticed later.
  const signature = configSignature(env)
  try {
    const config = readConfig(contentOf(file), extensions)
    return { config: withHideRules(env, config), roots: rootsOf(env, config.roots), configSignature: signature }
  } catch (error) {
    throw new ConfigError(`${file}: ${parsingMessageOf(error)}`)
  }
}

export function readConfig(content: unknown, extensions: readonly Extension[]): Config {
  const shapes: NonNullable<Extension['settings']> = {}
  for (const [name, shape] of extensions.flatMap(({ settings = {} }) => Object.entries(settings))) {
    shapes[name] = { ...shapes[name], ...shape }
  }
  const sections = Object.entries(shapes).map(([name, shape]) => [name, section(shape)])
  return section({ ...ownSettings, ...Object.fromEntries(sections) })(content, '') as unknown as Config
}

function withHideRules(env: Environment, config: Config): Config {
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

function hideRules(env: Environment, rules: Config['hide']): Config['hide'] {
  return rules.map(({ folder, client, headless }, index) => {
    if (folder === null && client === null && headless === null) {
      throw new Failure(`"hide[${index}]" would hide every session. Give it a folder, a client or headless`)
    }
    return {
      folder: folder && configuredPath(env, folder),
      client: client && hiddenClient(client, `hide[${index}].client`),
      headless,
    }
  })
}

/** Any name may post hooks. But a misspelt one would hide nothing, so a known client's with other vowels is refused. */
function hiddenClient(name: string, setting: string): string {
  const consonants = (word: string): string => word.toLowerCase().replace(/[aeiou\s_-]/g, '')
  const isKnown = CLIENTS.some((client) => [client.name, client.label].map(consonants).includes(consonants(name)))
  return isKnown ? configuredClient(name, setting).name : name.toLowerCase()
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
