// Chooses the instruction files that get the note. Several clients read one file only where another is missing, so
// a file that is made for the note can hide the project's rules.
import type { Instructions } from '../../../clients/wiring.ts'

export const SHARED_FILE = 'AGENTS.md'

export interface InstructionUser extends Instructions {
  label: string
  /** Only then is a file made for it. */
  isUsed: boolean
}

/** The instruction files of one folder, by their names as spelled on disk, with their sizes. */
export type Folder = Map<string, number>

export interface OwnFile {
  /** The same for names that lead to one file. */
  target: string
  /** Less perch's note. Undefined when that leaves no file. */
  text: string | undefined
  /** Whose note it holds. One that was edited is the user's. */
  note: 'perch' | 'user' | undefined
  /** It is a link out of the repository, so other projects may read it. */
  isShared: boolean
}

export interface Layout {
  /** For any name that a client reads. */
  file(name: string): OwnFile
  /** The folder that is being set up, without the files that hold only the note. */
  own: Folder
  above: { files: Folder; isInRepository: boolean }[]
  /** For each folder below that has instructions: its files, then those of each folder up to `own`. */
  below: Folder[][]
}

export interface Placement {
  /** By target. A pointer is an import of the shared file, for a file that would otherwise hide that one. */
  notes: Map<string, 'note' | 'pointer'>
  /** The clients in use that do not get the note. */
  leftOut: string[]
}

export function placeNote(clients: InstructionUser[], layout: Layout, noteBytes: number): Placement {
  const { file } = layout
  const names = namesOf(clients)
  const notes: Placement['notes'] = new Map()
  const hasNote = (name: string): boolean => notes.has(file(name).target) || file(name).note === 'user'
  const wasThere = (name: string): boolean => file(name).text !== undefined
  const isThere = (name: string): boolean => wasThere(name) || hasNote(name)
  const isSafe = (name: string): boolean =>
    // A client's settings can name any file, and a link can lead to any.
    /\.md$/i.test(file(name).target) &&
    !file(name).isShared &&
    names
      .filter((alias) => file(alias).target === file(name).target)
      .every((alias) => !clients.some((client) => costsRules(client, alias, layout, noteBytes)))
  const getsNote = (client: InstructionUser): boolean =>
    filesRead(client, isThere).some(
      (name) => hasNote(name) || (client.imports && importsOf(name, file(name).text).some(hasNote)),
    )

  // A file that holds only the note, and could come to hide another, stays only if it is chosen again below.
  const canHide = (name: string): boolean => clients.some((each) => laterNames(each, name).length > 0)
  // Where case is ignored, two names can be one file.
  const spellings = (name: string): string[] =>
    names.filter((each) => each.toLowerCase() === name.toLowerCase() && file(each).target === file(name).target)
  const stays = (name: string): boolean => wasThere(name) || !spellings(name).some(canHide)
  for (const name of names.filter(stays))
    if (file(name).note === 'perch' && isSafe(name)) notes.set(file(name).target, 'note')
  // Those that can import come last, since another's file may do for them.
  for (const client of clients.toSorted((a, b) => Number(!!a.imports) - Number(!!b.imports))) {
    const creates = client.isUsed ? client.creates : []
    const usual = filesRead(client, wasThere).length === 0 ? creates.slice(0, 1) : []
    const name = [...usual, ...(getsNote(client) ? [] : [...filesRead(client, isThere), ...creates])].find(isSafe)
    if (name && !hasNote(name)) notes.set(file(name).target, 'note')
  }
  // Rules that are later written in the shared file must not be hidden either.
  for (const client of clients.filter(({ imports }) => imports && hasNote(SHARED_FILE))) {
    const [name = ''] = client.groups[0] ?? []
    const isAhead = laterNames(client, name).includes(SHARED_FILE) && file(name).target !== file(SHARED_FILE).target
    if (isAhead && hasNote(name) && !wasThere(name)) notes.set(file(name).target, 'pointer')
  }
  const isCutOff = (client: InstructionUser): boolean =>
    bytesRead(client, [...inRepository(layout), layout.own]) + noteBytes > (client.maxBytes ?? Infinity)
  const leftOut = clients.filter((client) => client.isUsed && (!getsNote(client) || isCutOff(client)))
  return { notes, leftOut: leftOut.map(({ label }) => label) }
}

/** The files that hold only the note, and keep a client from reading rules that were written since. */
export function hidingNotes(clients: InstructionUser[], layout: Layout): { name: string; from: string[] }[] {
  return namesOf(clients).flatMap((name) => {
    const { note, text } = layout.file(name)
    if (note !== 'perch' || text?.trim()) return []
    const from = clients.filter((client) => hidesRules(client, name, layout)).map(({ label }) => label)
    return from.length > 0 ? { name, from } : []
  })
}

export function namesOf(clients: Instructions[]): string[] {
  return [...new Set(clients.flatMap(({ groups, creates }) => [...groups.flat(), ...creates]))]
}

/** A file that it may be given, and that is in no group, is read beside whichever group is. */
function filesRead({ groups, creates, unknown = [] }: InstructionUser, exists: (name: string) => boolean): string[] {
  const first = groups.find((group) => group.some(exists)) ?? []
  const beside = creates.filter((name) => !groups.flat().includes(name))
  return [...first, ...beside].filter((name) => exists(name) && !unknown.includes(name))
}

/** Only an import on a line of its own, outside code, of a file beside it: a miss merely gives the note twice. */
function importsOf(name: string, text = ''): string[] {
  const prose = name.includes('/') ? '' : text.replace(/^(```|~~~).*?^\1|<!--.*?-->/gms, '')
  return [...prose.matchAll(/^\uFEFF?@(?:\.\/)?([\w.-]+)\s*$/gm)].map(([, imported = '']) => imported)
}

function laterNames({ groups }: InstructionUser, name: string): string[] {
  const rank = groups.findIndex((group) => group.includes(name))
  return rank < 0 ? [] : groups.slice(rank + 1).flat()
}

/** Whether the client would read less than now, were the note in the file `name`. */
function costsRules(client: InstructionUser, name: string, layout: Layout, noteBytes: number): boolean {
  if (!client.groups.flat().includes(name)) return false
  const { text } = layout.file(name)
  // On another system, a name that differs only in case is the same file.
  if (text === undefined && hasAny(layout.own, [name])) return true
  // A client may skip an empty file.
  return (!text?.trim() && hidesRules(client, name, layout)) || crowdsOut(client, layout, noteBytes)
}

function hidesRules(client: InstructionUser, name: string, layout: Layout): boolean {
  const later = laterNames(client, name)
  if (later.length === 0) return false
  const earlier = client.groups.flat().filter((each) => !later.includes(each))
  const above = client.hides === 'everywhere' ? layout.above.map(({ files }) => files) : inRepository(layout)
  const others = client.hides ? [...above, ...layout.below.flatMap((chain) => chain.slice(0, 1))] : []
  const isRead = (folder: Folder): boolean => hasAny(folder, later) && !earlier.some((each) => folder.has(each))
  const beside = new Map([...layout.own].filter(([spelled]) => spelled !== name))
  return hasAny(beside, later) || others.some(isRead)
}

/** The files of folders below are read after the note, and would be cut off that much sooner. */
function crowdsOut(client: InstructionUser, layout: Layout, noteBytes: number): boolean {
  const left = (client.maxBytes ?? Infinity) - bytesRead(client, [...inRepository(layout), layout.own])
  const needs = layout.below.map((chain) => bytesRead(client, chain))
  return left > 0 && needs.some((bytes) => bytes > 0 && bytes + noteBytes > left)
}

function bytesRead(client: InstructionUser, folders: Folder[]): number {
  const sizes = folders.flatMap((folder) =>
    filesRead(client, (name) => folder.has(name)).map((name) => folder.get(name)),
  )
  return sizes.reduce((sum: number, size = 0) => sum + size, 0)
}

function inRepository({ above }: Layout): Folder[] {
  return above.flatMap(({ files, isInRepository }) => (isInRepository ? [files] : []))
}

function hasAny(folder: Folder, names: string[]): boolean {
  return [...folder.keys()].some((spelled) => names.some((name) => name.toLowerCase() === spelled.toLowerCase()))
}
