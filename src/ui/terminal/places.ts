// Where each session of a list works, in few columns. Two checkouts never read the same, however they are cut.
import type { Session } from '../../model/session.ts'
import { checkoutName, type Placed, placeName } from '../../model/state-words.ts'
import { clip, inertLine } from '../../model/text.ts'
import { fitted, fittedEnd, graphemes, widthOf } from './columns.ts'

export type Located = Placed & Pick<Session, 'projectPath' | 'cwd'>

/** The least that a project's name gets beside a long branch. */
const PROJECT_SHARE = 0.3
const BRACKETS = ' ()'.length
/** Of what two names share, so much is kept before where they differ. */
const LEAD = 3
/** No folder's name is longer. */
const FOLDER_CHARS = 255

/** Each session's `placeName`, inert and at most `width` columns wide. */
export function placeLabels(sessions: Located[], width: number): string[] {
  const projects = sessions.map(({ project }) => inertLine(project ?? '-'))
  const checkouts = checkoutsOf(sessions, projects)
  const whole = projects.map((project, at) => joined(project, checkouts[at]))
  if (whole.every((label) => widthOf(label) <= width)) return whole

  const longest = Math.max(...checkouts.map(widthOf))
  const alone = shortened(projects, width, fitted)
  const beside = shortened(projects, Math.max(Math.round(width * PROJECT_SHARE), width - BRACKETS - longest), fitted)
  const labels = new Map(
    [...beside].map(([project, short]) => {
      const own = checkouts.filter((checkout, at) => checkout && projects[at] === project)
      const name = own.every((checkout) => widthOf(joined(project, checkout)) <= width) ? project : short
      const cut = shortened(own, width - BRACKETS - widthOf(name), withoutMiddle)
      return [project, new Map([...cut].map(([checkout, label]) => [checkout, `${name} (${label})`]))]
    }),
  )
  return projects.map((project, at) => labels.get(project)?.get(checkouts[at] ?? '') ?? alone.get(project) ?? '')
}

/** The first session's label. Its project and its checkout each get `width`, so that neither pushes the other out. */
export function labelAmong(sessions: [Located, ...Located[]], width: number): string {
  const projects = sessions.map(({ project }) => clip(inertLine(project ?? '-'), FOLDER_CHARS))
  const [project = ''] = projects
  // Measuring text is slow, and only names with this one's start can be cut to the same.
  const start = fitted(project, width).slice(0, -1)
  const rivals = projects.filter((other) => other.startsWith(start))
  const alike = sessions.filter((_, at) => projects[at] === project)
  const checkouts = checkoutsOf(
    alike,
    alike.map(() => project),
  )
  const short = (name: string, all: string[], cut: typeof fitted): string | undefined =>
    widthOf(name) <= width ? name : shortened(all, width, cut).get(name)
  return joined(short(project, rivals, fitted), short(checkouts[0] ?? '', checkouts, withoutMiddle))
}

const joined = (project = '', checkout = ''): string => (checkout ? `${project} (${checkout})` : project)

const folderOf = ({ worktree, projectPath, cwd }: Located): string => worktree ?? projectPath ?? cwd ?? ''

/** Two clones can be on one branch, and two worktrees can have one name. Those also get the folder that they differ in. */
function checkoutsOf(sessions: Located[], projects: string[]): string[] {
  const names = sessions.map((session) =>
    placeName(session) === session.project ? '' : inertLine(checkoutName(session) ?? ''),
  )
  const folders = new Map<string, Set<string>>()
  const keys = sessions.map((session, at) => {
    const key = joined(projects[at], names[at])
    folders.set(key, (folders.get(key) ?? new Set<string>()).add(folderOf(session)))
    return key
  })
  return sessions.map((session, at) => {
    const alike = [...(folders.get(keys[at] ?? '') ?? [])]
    const folder = alike.length > 1 ? inertLine(distinctFolder(folderOf(session), alike)) : ''
    return [names[at], folder].filter(Boolean).join(', ')
  })
}

/** The name in its path, nearest the end, by which each of `all` can be told. Failing that, the whole path. */
function distinctFolder(folder: string, all: string[]): string {
  const nameAt = (path: string, depth: number): string | undefined => path.split(/[\\/]/).at(-depth)
  for (let depth = 1; all.every((path) => nameAt(path, depth)); depth++) {
    if (new Set(all.map((path) => nameAt(path, depth))).size === all.length) return nameAt(folder, depth) ?? ''
  }
  return folder
}

/** Branches tend to share their starts, so more of the end stays. */
function withoutMiddle(text: string, width: number): string {
  if (widthOf(text) <= width) return text
  const start = fitted(text, Math.floor(width / 3)).slice(0, -1)
  return start + fittedEnd(text, width - widthOf(start))
}

/** Cuts each text. Those that would then read the same show where they differ, or else get a number. */
function shortened(texts: string[], width: number, cut: (text: string, width: number) => string): Map<string, string> {
  const labels = new Map([...new Set(texts)].sort().map((text) => [text, cut(text, width)]))
  const sharing = (label: string): string[] => [...labels].flatMap(([text, each]) => (each === label ? text : []))
  const clashes = (): string[][] => [...new Set(labels.values())].map(sharing).filter(({ length }) => length > 1)
  for (const alike of clashes()) {
    for (const text of alike) labels.set(text, fromDifference(text, alike, width))
  }
  for (const [number, text] of clashes().flat().entries()) {
    const suffix = `~${number + 1}`
    labels.set(text, cut(text, Math.max(0, width - suffix.length)) + suffix)
  }
  return labels
}

function fromDifference(text: string, alike: string[], width: number): string {
  const own = graphemes(text)
  const shared = alike.map((other) => {
    const at = graphemes(other).findIndex((grapheme, index) => grapheme !== own[index])
    return other === text ? 0 : at < 0 ? graphemes(other).length : at
  })
  const from = Math.max(0, Math.max(...shared) - Math.max(Math.min(LEAD, width - 3), Math.floor(width / 2)))
  const rest = `${from > 0 ? '…' : ''}${own.slice(from).join('')}`
  return widthOf(rest) <= width ? fittedEnd(text, width) : fitted(rest, width)
}
