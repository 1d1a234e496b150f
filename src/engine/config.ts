import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import { NOTE_TAKERS } from '../clients/index.ts'
import { Failure, parsingMessageOf } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import { dataFolder, type Environment } from '../system/environment.ts'
import { statOf } from '../system/files.ts'
import { configuredClient, configuredPath, type Root, rootsOf } from './ingest/roots.ts'
import { type Config, readConfig } from './settings.ts'

export function configFile(env: Environment): string {
  return join(dataFolder(env), 'config.json')
}

export function loadConfig(env: Environment): { config: Config; roots: Root[] } {
  const file = configFile(env)
  try {
    const config = readConfig(contentOf(file), '')
    return { config: withHideRules(env, config), roots: rootsOf(env, config.roots) }
  } catch (error) {
    throw new Failure(`${file}: ${parsingMessageOf(error)}`)
  }
}

function withHideRules(env: Environment, config: Config): Config {
  const rules = hideRules(env, config.hide)
  const folders = NOTE_TAKERS.map((taker) => taker.workFolder(taker.root(env)))
  return {
    ...config,
    // Looked at each time: any rule slows a search, and a note taker may be installed while the daemon runs.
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
      client: client && configuredClient(client, `hide[${index}].client`).name,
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
