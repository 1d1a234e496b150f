import {
  type HookChange,
  type HookStatus,
  hooksStatus,
  installHooks,
  uninstallHooks,
} from '../../../engine/hooks/install.ts'
import { UsageError } from '../../../model/errors.ts'
import { inertLine } from '../../../model/text.ts'
import { dataFolder } from '../../../system/environment.ts'
import { guardMounts } from '../../../system/mounts/guard.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { paletteFor, print, printJson, warn } from '../../../ui/terminal/output.ts'

const ACTIONS = { install: installHooks, uninstall: uninstallHooks, status: hooksStatus }

type Report = HookStatus & Partial<HookChange>

export async function run({ env, words: [action = '', ...names], has }: Input): Promise<number> {
  if (!Object.hasOwn(ACTIONS, action)) throw new UsageError(`hooks takes install, uninstall or status, not "${action}"`)
  guardMounts(env.home, dataFolder(env))
  const reports: Report[] = await ACTIONS[action as keyof typeof ACTIONS](env, names)
  if (has('json')) printJson(reports)
  else if (reports.length === 0) warn('found no client that takes hooks')
  else print(reports.filter(({ error }) => !error).flatMap(reportLines))
  for (const { error } of reports) if (error) warn(error)
  return reports.some(({ error }) => error) ? 1 : 0
}

function reportLines(report: Report): string[] {
  const { bold, dim, yellow } = paletteFor()
  const { label, file, advice, changed, installed, backup } = report
  return [
    `${bold(label)}: ${stateOf(report)}  ${dim(inertLine(file))}`,
    ...(changed && installed && backup ? [dim(`  backup: ${inertLine(backup)}`)] : []),
    ...(advice ? [`  ${yellow(inertLine(advice))}`] : []),
  ]
}

function stateOf({ installed, active, changed }: Report): string {
  if (!installed) return changed ? 'removed' : 'not installed'
  return `${changed === false ? 'already ' : ''}installed, ${active ? 'active' : 'not active yet'}`
}
