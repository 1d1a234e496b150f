// What the person typed, out of a user message. pi stores it with skills, files and notes on images put in.

import { join } from 'node:path'
import { object, string } from '../../model/json.ts'
import { lister, readObject, readText } from '../../system/files.ts'
import { fitTemplate, templateCache } from '../shared/templates.ts'

const SKILL = /^<skill name="([^"]+)"[^>]*>/
const SKILL_END = /\n<\/skill>(?:\n\n|\s*$)/
const FILE = /^<file name="(?:[/\\]|[A-Za-z]:)/
const FILE_NAMES = /(?:^|<\/file>\n)<file name="([^"\n]+)">/g
const FILE_END = '</file>\n'
const IMAGE_NOTE = /^\[Image(?:: original \d| converted from | omitted: ).*\]$/

export function typedIn(message: string): string {
  const text = withoutImageNotes(message)
  return skillCommand(text) ?? withoutFiles(text)
}

/** `/skill:name words` is stored with the whole skill in its place. */
function skillCommand(text: string): string | undefined {
  const name = SKILL.exec(text)?.[1]
  const end = name && SKILL_END.exec(text)
  return end ? `/skill:${name} ${text.slice(end.index + end[0].length)}`.trimEnd() : undefined
}

/** `pi @FILE words` puts each file before the words. A file may hold the closing tag too. */
function withoutFiles(text: string): string {
  const end = FILE.test(text) ? `${text}\n`.lastIndexOf(FILE_END) : -1
  if (end < 0) return text
  const words = text.slice(end + FILE_END.length).trim()
  return words || Array.from(text.matchAll(FILE_NAMES), ([, path]) => `@${path}`).join(' ')
}

function withoutImageNotes(text: string): string {
  const start = text.endsWith(']') ? text.lastIndexOf('\n\n[Image') : -1
  if (start < 0) return text
  const notes = text.slice(start + 2).split('\n')
  return notes.every((note) => IMAGE_NOTE.test(note)) ? text.slice(0, start) : text
}

// pi stores a prompt template's expansion, and not the command. Only the template's own file can tell.

interface Template {
  name: string
  /** The fixed text before, between and after the places for arguments. */
  pieces: string[]
  /** What each place holds when its argument is left out. */
  defaults: string[]
}

/** A person may well type the words of a shorter template. */
const LEAST_FIXED_CHARS = 40
const FRONT_MATTER = /^---\n.*?\n---/s
const PLACE = /\$\{(?:\d+|ARGUMENTS|@):-([^}]*)\}|\$\{@:\d+(?::\d+)?\}|\$(?:ARGUMENTS|@|\d+)/g
const NPM_PACKAGE = /^npm:((?:@[\w.-]+\/)?\w[\w.-]*)/

const cached = templateCache<Template>()

/** The command that gives `text` with a template of one of these folders of pi's. */
export function templateCommand(text: string, folders: string[]): string | undefined {
  if (text.length < LEAST_FIXED_CHARS) return undefined
  for (const { name, pieces, defaults } of folders.flatMap(templatesOf)) {
    const words = fitTemplate(text, pieces)?.filter((word, index) => word && word !== defaults[index])
    if (words) return [`/${name}`, ...new Set(words)].join(' ')
  }
  return undefined
}

function templatesOf(folder: string): Template[] {
  return cached(folder, () => [folder, ...packagesOf(folder)].flatMap((each) => templatesIn(join(each, 'prompts'))))
}

function packagesOf(folder: string): string[] {
  const { packages } = readObject(join(folder, 'settings.json')) ?? {}
  return (Array.isArray(packages) ? packages : []).flatMap((entry) => {
    const name = NPM_PACKAGE.exec(string(entry) ?? string(object(entry).source) ?? '')?.[1]
    return name ? join(folder, 'npm', 'node_modules', name) : []
  })
}

function templatesIn(folder: string): Template[] {
  return lister()(folder).flatMap(({ name, path }) => {
    const text = (name.endsWith('.md') && readText(path)?.replaceAll('\r\n', '\n')) || ''
    const body = FRONT_MATTER.test(text) ? text.replace(FRONT_MATTER, '').trim() : text
    // `split` puts each place's default between the pieces.
    const parts = body.split(PLACE)
    const [pieces, defaults] = [parts.filter((_, at) => at % 2 === 0), parts.filter((_, at) => at % 2 === 1)]
    return pieces.join('').length < LEAST_FIXED_CHARS ? [] : { name: name.slice(0, -'.md'.length), pieces, defaults }
  })
}
