// pi stores a prompt template's expansion, and no sign of the command. Only the template's own file can tell.
import { join } from 'node:path'
import { object, string } from '../../model/json.ts'
import { lister, readObject, readText } from '../../system/files.ts'

interface Template {
  name: string
  /** The fixed text before, between and after the places for arguments. */
  pieces: string[]
  /** What each place holds when its argument is left out. */
  defaults: string[]
}

/** A person may well type the words of a shorter template. */
const TELLING_CHARS = 40
const FRONT_MATTER = /^---\n.*?\n---/s
const PLACE = /\$\{(?:\d+|ARGUMENTS|@):-([^}]*)\}|\$\{@:\d+(?::\d+)?\}|\$(?:ARGUMENTS|@|\d+)/g
const NPM_PACKAGE = /^npm:((?:@[\w.-]+\/)?\w[\w.-]*)/
/** One look at a folder serves a whole index, and the daemon still sees a new template. */
const KEPT_MS = 5000

const kept = new Map<string, Template[]>()
let keptSince = 0

/** The command that gives `text` with a template of one of these folders of pi's. */
export function templateCommand(text: string, folders: string[]): string | undefined {
  if (text.length < TELLING_CHARS) return undefined
  for (const template of folders.flatMap(templatesOf)) {
    const words = argumentsIn(text, template)
    if (words) return [`/${template.name}`, ...words].join(' ')
  }
  return undefined
}

function argumentsIn(text: string, { pieces: [first = '', ...pieces], defaults }: Template): string[] | undefined {
  if (!text.startsWith(first)) return undefined
  const words = new Set<string>()
  let from = first.length
  for (const [index, piece] of pieces.entries()) {
    const at = text.indexOf(piece, index === pieces.length - 1 ? Math.max(from, text.length - piece.length) : from)
    if (at < 0) return undefined
    const word = text.slice(from, at).trim()
    if (word && word !== defaults[index]) words.add(word)
    from = at + piece.length
  }
  return from === text.length ? [...words] : undefined
}

function templatesOf(folder: string): Template[] {
  if (Math.abs(Date.now() - keptSince) > KEPT_MS) {
    kept.clear()
    keptSince = Date.now()
  }
  const templates = kept.get(folder) ?? [folder, ...packagesOf(folder)].flatMap((each) => read(join(each, 'prompts')))
  kept.set(folder, templates)
  return templates
}

function packagesOf(folder: string): string[] {
  const { packages } = readObject(join(folder, 'settings.json')) ?? {}
  return (Array.isArray(packages) ? packages : []).flatMap((entry) => {
    const name = NPM_PACKAGE.exec(string(entry) ?? string(object(entry).source) ?? '')?.[1]
    return name ? join(folder, 'npm', 'node_modules', name) : []
  })
}

function read(folder: string): Template[] {
  return lister()(folder).flatMap(({ name, path }) => {
    const text = (name.endsWith('.md') && readText(path)?.replaceAll('\r\n', '\n')) || ''
    const body = FRONT_MATTER.test(text) ? text.replace(FRONT_MATTER, '').trim() : text
    // `split` puts each place's default between the pieces.
    const parts = body.split(PLACE)
    const [pieces, defaults] = [parts.filter((_, at) => at % 2 === 0), parts.filter((_, at) => at % 2 === 1)]
    return pieces.join('').length < TELLING_CHARS ? [] : { name: name.slice(0, -'.md'.length), pieces, defaults }
  })
}
