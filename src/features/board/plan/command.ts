// `perch plan`
import { dirname, join } from 'node:path'
import { inertLine, plural } from '../../../model/text.ts'
import { dataFolder } from '../../../system/environment.ts'
import { guardMounts } from '../../../system/mounts/guard.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { type Palette, paletteFor, print, printJson, warn } from '../../../ui/terminal/output.ts'
import { notesThatHide } from '../init/init.ts'
import { findPlan } from './file.ts'
import type { Component, Plan, Status, Task } from './plan.ts'

const MARKS: Record<Status, [string, keyof Palette]> = {
  pending: ['[ ]', 'dim'],
  active: ['[~]', 'cyan'],
  done: ['[x]', 'green'],
  blocked: ['[!]', 'red'],
}

export async function run({ env, words, has }: Input): Promise<undefined> {
  guardMounts(env.home, dataFolder(env))
  const { path, plan } = findPlan(env, words[0])
  if (has('json')) return void printJson(plan)
  print(planLines(plan, paletteFor()))
  for (const { line, message } of plan.warnings) warn(`${path}:${line}: ${message}`)
  const dir = dirname(path)
  for (const { name, from } of await notesThatHide(env, dir))
    warn(
      `${join(dir, name)} holds only the note on PLAN.md, and hides other instructions from: ${from.join(', ')}. ` +
        'Run perch init in that folder to move the note.',
    )
}

function planLines({ title, components, looseTasks, decisions }: Plan, palette: Palette): string[] {
  const { bold, dim } = palette
  const tasks = [...looseTasks, ...components.flatMap(({ tasks }) => tasks)]
  const summary = `${plural(components.length, 'component')}, ${doneOf(tasks)} of ${plural(tasks.length, 'task')} done`
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', bold(heading), ...lines] : []
  return [
    `${bold(inertLine(title ?? 'Plan'))}  ${dim(summary)}`,
    ...components.flatMap((component) => ['', ...componentLines(component, palette)]),
    ...section(
      'In no component',
      looseTasks.map((task) => taskLine(task, palette)),
    ),
    ...section(
      'Decisions',
      decisions.map((decision) => `    ${inertLine(decision)}`),
    ),
  ]
}

function componentLines(component: Component, palette: Palette): string[] {
  const { id, title, status, tasks, needs, links, files, url } = component
  const progress = tasks.length > 0 ? ` ${doneOf(tasks)}/${tasks.length}` : ''
  const facts = Object.entries({ files, needs, links, url: url ? [url] : [] }).filter(([, values]) => values.length > 0)
  return [
    `${palette.bold(inertLine(title))} ${palette.dim(`#${id}`)}  ${palette[MARKS[status][1]](status + progress)}`,
    ...facts.map(([key, values]) => palette.dim(`    ${key}: ${inertLine(values.join(', '))}`)),
    ...tasks.map((task) => taskLine(task, palette)),
  ]
}

function taskLine({ status, title, by }: Task, palette: Palette): string {
  const [mark, colour] = MARKS[status]
  return `    ${palette[colour](mark)} ${inertLine(title)}${by ? palette.dim(`  by ${inertLine(by)}`) : ''}`
}

const doneOf = (tasks: Task[]): number => tasks.filter(({ status }) => status === 'done').length
