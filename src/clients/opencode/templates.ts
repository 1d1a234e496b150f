// OpenCode stores only what a command expands to. The line that was typed is found by fitting the templates to that.

import { dirname, isAbsolute, join, relative, sep } from 'node:path'
import { lastName } from '../../model/paths.ts'
import { filesBelow, isFolder, lister, readText } from '../../system/files.ts'
import { fitTemplate, templateCache } from '../shared/templates.ts'

export interface Place {
  root: string
  directory: string | undefined
}

interface Template {
  name: string
  /** The fixed texts, with a slot between each two. */
  texts: string[]
  /** For each slot: 0 for all the words, N for the Nth, and null for what was not typed, such as a program's output. */
  slots: (number | null)[]
  /** It has enough fixed text to be told from what people type, unlike `Fix $ARGUMENTS`. */
  isDistinctive: boolean
}

const SLOT = /(\$ARGUMENTS|\$\d+|!`[^`]+`|\$\{\w+\})/
const LEAST_FIXED_CHARS = 30
const SUBFOLDERS = 3

/** How each begins, and what stands around its words. The rest changes between versions. */
const BUILT_IN = [
  ['review', 'You are a code reviewer. Your job is to review code changes and provide', '\nInput: ', '\n\n---\n\n## '],
  ['init', 'Create or update `AGENTS.md` for this repository.\n\nThe goal is', '(honor these):\n', '\n\n## How to'],
  ['init', 'Please analyze this codebase and create an AGENTS.md file containing:\n', "it's located in ", ''],
  ['schedule', 'Manage scheduled prompts for this session.\n\nRequest:', 'Request: ', '\n\nUse the schedule tools'],
] as const
const SKILL = '\nBase directory for this skill: '
const SKILL_END = /^(.+)\nRelative paths in this skill .*(?:\n\n|$)/

/** The command that `text` is the expansion of, as it was typed. `name` is given where the record has it. */
export function commandOf(place: Place, text: string, name?: string): string | undefined {
  if (!name && text.length < LEAST_FIXED_CHARS) return undefined
  for (const template of templatesFor(place)) {
    const isCandidate = name ? template.name === name : template.isDistinctive
    const words = isCandidate ? wordsIn(text, template) : undefined
    if (words !== undefined) return line(template.name, words)
  }
  return builtIn(text) ?? skill(text)
}

const line = (name: string, words: string): string => `/${name} ${words.trim()}`.trimEnd()

function builtIn(text: string): string | undefined {
  const [name, , before = '', after = ''] = BUILT_IN.find(([, start]) => text.startsWith(start)) ?? []
  if (!name) return undefined
  const start = text.indexOf(before)
  const rest = start < 0 ? '' : text.slice(start + before.length)
  // With nothing after them, the words are the paragraphs that follow a path.
  const [words = ''] = after ? rest.split(after, 1) : [rest.split('\n\n').slice(1).join('\n\n')]
  return line(name, words)
}

/** Version 1 sends a skill's text, its folder, and then the words. */
function skill(text: string): string | undefined {
  const start = text.indexOf(SKILL)
  const rest = start < 0 ? '' : text.slice(start + SKILL.length)
  const [end, folder] = SKILL_END.exec(rest) ?? []
  return end && folder ? line(lastName(folder), rest.slice(end.length)) : undefined
}

/** Undefined when the template does not fit. */
function wordsIn(text: string, { texts, slots }: Template): string | undefined {
  if (!text.startsWith(texts[0]?.trimEnd() ?? '')) return undefined
  // The expansion is trimmed, so the space before a last slot goes when that is empty.
  const padded = text + (texts.at(-1) === '' ? /\s*$/.exec(texts.at(-2)?.slice(-8) ?? '')?.[0] : '')
  const values = fitTemplate(padded, texts)
  if (!values) return undefined
  const found: string[] = []
  for (const [index, slot] of slots.entries()) if (slot !== null) found[slot] ??= values[index] ?? ''
  return found[0] ?? found.filter(Boolean).join(' ')
}

function templateOf(name: string, file: string): Template {
  const body = file.replace(/^---\r?\n.*?\n---[ \t]*(\r?\n|$)/s, '').trim()
  const hasWords = /\$ARGUMENTS|\$\d/.test(body)
  // A template with no place for the words is followed by them.
  const pieces = (hasWords ? body : `${body}\n\n$ARGUMENTS`).split(SLOT)
  const slots = pieces.filter((_, index) => index % 2 === 1)
  const texts = pieces.filter((_, index) => index % 2 === 0)
  return {
    name,
    texts,
    isDistinctive: texts.join('').length >= LEAST_FIXED_CHARS,
    slots: slots.map((slot) => (slot === '$ARGUMENTS' ? 0 : /^\$\d/.test(slot) ? Number(slot.slice(1)) : null)),
  }
}

const cached = templateCache<Template>()

/** The nearest first. The config folder is known only when the data folder has its usual place in a home folder. */
function templatesFor({ root, directory }: Place): Template[] {
  return cached(`${root}\n${directory}`, () => {
    const folders: string[] = []
    for (let folder = directory ?? ''; isAbsolute(folder); folder = dirname(folder)) {
      folders.push(join(folder, '.opencode'))
      if (folder === dirname(folder)) break
    }
    const home = join(root, '..', '..', '..')
    if (root === join(home, '.local', 'share', 'opencode')) {
      folders.push(join(home, '.opencode'), join(home, '.config', 'opencode'))
    }
    return [...new Set(folders)].flatMap((folder) => cached(folder, () => templatesIn(folder)))
  })
}

function templatesIn(config: string): Template[] {
  if (!isFolder(config)) return []
  return ['command', 'commands'].flatMap((kind) => {
    const folder = join(config, kind)
    const files = filesBelow(lister(), folder, SUBFOLDERS).filter(({ name }) => name.endsWith('.md'))
    return files.flatMap(({ path }) => {
      const name = relative(folder, path).slice(0, -'.md'.length).replaceAll(sep, '/')
      const file = readText(path)
      return file ? templateOf(name, file) : []
    })
  })
}
