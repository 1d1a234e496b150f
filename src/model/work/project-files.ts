// Which of the files that a session writes are its work, and which of those a check can say anything about.
import { comparable, isAbsolutePath, isWithin, shortened } from '../paths.ts'

const TEMPORARY =
  /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev)(?:\/|$)|\/appdata\/local\/temp(?:\/|$)|^\$\(mktemp/
/** Agents' settings, plans and notes, and what is kept for a moment only. */
const SCRATCH_FOLDER = /(?:^|\/)(?:\.git|\.?te?mp|\.?scratch(?:pad)?|\.plans?|\.planning|\.context|node_modules)\//
const SCRATCH_FILE =
  /(?:^|\/)(?:(?:\.?te?mp|scratch)[-_.][^/]*|(?:plan|todo|notes|progress)\.md)$|\.(?:log|tmp|bak|orig|rej|pid|out)$/
const NOT_CODE =
  /\.(?:md|mdx|mdc|markdown|rst|adoc|org|txt|png|jpe?g|gif|svg|ico|webp|pdf|patch|diff|example|sample)$|(?:^|\/)(?:licen[cs]e|notice|authors|codeowners|readme|changelog|\.\w*ignore|\.gitattributes|\.gitkeep|\.editorconfig)$|(?:^|\/)docs?\/[^\n]*\.(?:html|json|ya?ml|css)$/
const CODE_AS_TEXT = /(?:^|\/)(?:cmakelists|requirements[\w-]*)\.txt$/
/** Folders such as `.github` and `.vscode` hold the settings of tools that no local check runs. */
const SETTINGS = /^\.[^/]+\//
/** Some clients make their worktrees inside the project. */
export const NESTED_WORKTREE = /^(?:\.[^/]+\/worktrees|\.worktrees)\/[^/]+\//

/** In lower case and with forward slashes. Undefined for a file that is not below `folder`. */
function pathInProject(path: string, folder: string | undefined): string | undefined {
  const spelled = comparable(path)
  // A shell's variable or `~` may stand for any folder.
  if (/(?:^|\/)(?:~\/|\$[A-Z{(])/.test(path)) return undefined
  if (!folder || !isAbsolutePath(path)) return TEMPORARY.test(spelled) ? undefined : spelled.toLowerCase()
  const outer = comparable(folder).replace(/\/$/, '')
  if (!`${spelled}/`.startsWith(`${outer}/`)) return undefined
  return spelled
    .slice(outer.length + 1)
    .toLowerCase()
    .replace(NESTED_WORKTREE, '')
}

const isKept = (path: string): boolean => !SCRATCH_FOLDER.test(path) && !SCRATCH_FILE.test(path)

/** Not a plan, a scratch file or a file outside `folder`. */
export function isProjectFile(path: string, folder: string | undefined): boolean {
  const inner = pathInProject(path, folder)
  return inner !== undefined && isKept(inner) && !(SETTINGS.test(inner) && inner.endsWith('.md'))
}

/** Whether an edit to this file outdates a check. */
export function needsChecking(path: string, folder: string | undefined): boolean {
  const inner = pathInProject(path, folder)
  if (inner === undefined || !isKept(inner) || SETTINGS.test(inner)) return false
  return !NOT_CODE.test(inner) || CODE_AS_TEXT.test(inner)
}

/** As `shortened`, also where Windows spells the folder in another case. */
export function nameInProject(path: string, folder: string | null | undefined): string {
  if (folder && path.startsWith(folder)) return shortened(folder, path)
  return shortened(folder && isWithin(folder, path) ? path.slice(0, folder.length) : folder, path)
}

export function isOtherFolder(folder: string, project: string | undefined): boolean {
  return project !== undefined && folder !== project && !isWithin(project, folder) && !isWithin(folder, project)
}

export function isScratchFolder(folder: string, project: string | undefined): boolean {
  const isTemporary = (path = ''): boolean => TEMPORARY.test(comparable(path))
  return isOtherFolder(folder, project) && isTemporary(folder) && !isTemporary(project)
}
