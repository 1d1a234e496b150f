import { poll } from '../../engine/live/poll.ts'
import { verify } from '../../engine/store/repair.ts'
import { inertLine, plural } from '../../model/text.ts'
import type { Input } from '../../ui/terminal/command.ts'
import { type Palette, paletteFor, print, printJson } from '../../ui/terminal/output.ts'
import { stderrReporter } from '../../ui/terminal/progress.ts'
import { type Account, STATUS_WORDS, STATUSES } from './accounts.ts'
import { type ClientReport, diagnose } from './doctor.ts'
import type { Finding } from './findings.ts'
import { bugReport, reportLines } from './report.ts'

const PATHS_SHOWN = 5

export async function run({ env, has, engine: openEngine }: Input): Promise<undefined> {
  // No warnings: the findings cover what could not be read, and a bug report must name no path.
  const engine = await openEngine({ ...stderrReporter(), onWarnings() {} })
  const { perch } = engine
  verify(perch.store)
  const { problems } = await engine.act('index', {})
  const diagnosis = await diagnose(perch, await poll(perch), problems)
  if (has('report')) {
    const report = bugReport(diagnosis, env)
    return void (has('json') ? printJson(report) : print(reportLines(report)))
  }
  if (has('json')) return void printJson(diagnosis)
  const palette = paletteFor()
  const { store, spool, wsl, clients, noteTakers } = diagnosis
  const absent = clients.filter(({ found }) => !found).map(({ client }) => client)
  print([
    `${palette.bold('Index')}  ${inertLine(store.path)} (${(store.bytes / 1e6).toFixed(1)} MB)`,
    ...(spool.findings.length > 0 ? ['', `${palette.bold('Hook spool')}  ${inertLine(spool.path)}`] : []),
    ...spool.findings.flatMap((finding) => findingLines(finding, palette)),
    ...(wsl.length > 0 ? ['', palette.bold('WSL')] : []),
    ...wsl.map(({ name, says }) => `  ${inertLine(`${name}: ${says}`)}`),
    ...clients.flatMap((report) => (report.found ? ['', ...clientLines(report, palette)] : [])),
    ...noteTakers.flatMap(({ name, path, findings }) => [
      ...['', palette.bold(name), `  looked in ${inertLine(path)}`],
      ...findings.flatMap((finding) => findingLines(finding, palette)),
    ]),
    ...(absent.length > 0 ? ['', palette.dim(`Not found: ${absent.join(', ')}`)] : []),
  ])
}

function clientLines(report: ClientReport, palette: Palette): string[] {
  const { label, client, roots, files, sessions, sourceGone, open, accounts, findings } = report
  const kept = sourceGone > 0 ? `, ${sourceGone} kept after the transcript went` : ''
  return [
    `${palette.bold(label)} (${client})`,
    ...[...roots.map(({ path }) => path), ...report.otherFolders].map((path) => `  looked in ${inertLine(path)}`),
    ...(files + sessions + open > 0
      ? [`  ${plural(sessions, 'session')} from ${plural(files, 'file')}${kept}, ${open} open`]
      : []),
    ...(accounts.length > 0 ? [`  files: ${accountsInShort(accounts)}`] : []),
    ...findings.flatMap((finding) => findingLines(finding, palette)),
  ]
}

function accountsInShort(accounts: Account[]): string {
  return STATUSES.flatMap((status) => {
    const files = accounts.reduce((sum, each) => sum + (each.status === status ? each.paths.length : 0), 0)
    return files > 0 ? `${files} ${STATUS_WORDS[status]}` : []
  }).join(', ')
}

function findingLines({ level, says, advice, paths }: Finding, { red, dim }: Palette): string[] {
  const more = paths.length > PATHS_SHOWN ? [`and ${paths.length - PATHS_SHOWN} more; --json lists them`] : []
  return [
    `  ${level === 'problem' ? red('problem: ') : ''}${inertLine(`${says}. ${advice}`)}`,
    ...[...paths.slice(0, PATHS_SHOWN), ...more].map((path) => `    ${dim(inertLine(path))}`),
  ]
}
