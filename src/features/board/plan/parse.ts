// From the text of PLAN.md to a `Plan`.
import { oneLine } from '../../../model/text.ts'
import { isNodeKey, listAt, setFiles, setOnComponent, setOnNode } from './keys.ts'
import { type Line, linesOf, plain } from './lines.ts'
import { type Component, type Plan, type PlanNode, type Status, statusOfTasks } from './plan.ts'

const MARKS: Record<string, Status> = { '': 'pending', '~': 'active', x: 'done', '!': 'blocked' }
const ID_TAG = /\{\s?#([^{}]*)\}(?=[^{]*$)/
const ID = /^[a-z0-9][a-z0-9-]*$/i
const MISTYPED_LIST = /^(?:[a-z][\w-]*(?: on)?:|files|needs|links)\s*=?\s*\[[^\]]*\]$/i

interface ParserState {
  plan: Plan
  /** The line that took each id. */
  ids: Map<string, number>
  /** The open component. One that was left out of the plan still takes its own tasks and keys. */
  component?: Component
  /** Edges can point forward, so they are checked at the end. */
  edges: { component: Component; key: 'needs' | 'links'; ids: string[]; line: number }[]
  warn(line: number, message: string | undefined): void
}

/** Never fails: what cannot be read is left out, with a warning. */
export function parsePlan(text: string): Plan {
  const plan: Plan = { title: null, components: [], looseTasks: [], decisions: [], warnings: [] }
  const warn = (line: number, message: string | undefined): void =>
    void (message && plan.warnings.push({ line, message }))
  const state: ParserState = { plan, ids: new Map(), edges: [], warn }
  const lines = linesOf(text, plan.warnings)
  const title = lines.find((line) => line.kind === 'heading' && line.level === 1)
  plan.title = title ? oneLine(title.text) : null
  for (const { heading, body } of sectionsOf(lines)) {
    if (heading && /^decisions:?$/i.test(heading.text.trim())) plan.decisions = plan.decisions.concat(bulletsOf(body))
    else readBody(state, body, heading && openComponent(state, heading, body))
  }
  linkComponents(state)
  for (const component of plan.components) component.status = statusOfTasks(component.tasks)
  plan.warnings.sort((a, b) => a.line - b.line)
  return plan
}

function sectionsOf(lines: Line[]): { heading?: Line; body: Line[] }[] {
  const sections: { heading?: Line; body: Line[] }[] = [{ body: [] }]
  for (const line of lines) {
    if (line.kind === 'heading' && line.level === 2) sections.push({ heading: line, body: [] })
    else sections.at(-1)?.body.push(line)
  }
  return sections
}

/** Each bullet with the lines that it wraps onto. */
function bulletsOf(body: Line[]): string[] {
  const bullets: string[] = []
  let isOpen = false
  for (const { kind, text } of body.map(plain)) {
    if (kind === 'bullet') bullets.push(text)
    else if (kind === 'prose' && isOpen) bullets.push(`${bullets.pop()} ${text}`)
    isOpen = kind === 'bullet' || (isOpen && kind === 'prose')
  }
  return bullets.map(oneLine)
}

function readNode({ ids }: ParserState, { line, text }: Line, what: string): { node: PlanNode; fault?: string } {
  const id = ID_TAG.exec(text)?.[1]?.trim() ?? ''
  const title = oneLine(text.replace(ID_TAG, ' ')) || id
  const node: PlanNode = { id, title, status: 'pending', tech: null, by: null, from: null, line }
  if (!id) return { node, fault: `this ${what} has no id: end the line with one, such as {#short-name}` }
  if (!ID.test(id)) return { node, fault: `"${id}" cannot be an id: use letters, digits and hyphens` }
  if (ids.has(id))
    return { node, fault: `duplicate id "${id}": line ${ids.get(id)} has it, so this ${what} is left out` }
  ids.set(id, line)
  return { node }
}

/** A heading with no id opens nothing: its tasks stay with the component above, and its keys go nowhere. */
function openComponent(state: ParserState, heading: Line, body: Line[]): Component {
  const { node, fault } = readNode(state, heading, 'heading')
  const component: Component = { ...node, needs: [], links: [], files: [], kind: null, url: null, tasks: [] }
  const kinds = new Set(body.map(({ kind }) => kind))
  const isProse = !node.id && !kinds.has('task') && !kinds.has('key') && (kinds.has('prose') || kinds.has('bullet'))
  if (!isProse) state.warn(heading.line, fault)
  if (!fault) state.plan.components.push(component)
  if (node.id) state.component = component
  return component
}

function readBody(state: ParserState, body: Line[], component: Component | undefined): void {
  let latest: PlanNode | undefined = component
  body.forEach((each, at) => {
    const warn = (message: string | undefined): void => state.warn(each.line, message)
    if (each.kind === 'task') latest = readTask(state, each)
    else if (each.kind === 'key') {
      const { key, text, line } = each
      if (isNodeKey(key)) warn(latest && setOnNode(latest, key, text))
      else if (!component) warn(`${key}: belongs under a component, a "## Title {#id}" heading`)
      else if (key === 'kind' || key === 'url') warn(setOnComponent(component, key, text))
      else {
        const items = listAt(body, at)
        if (!items) warn(`the list after ${key}: has no closing ]`)
        else if (key === 'needs' || key === 'links') state.edges.push({ component, key, ids: items, line })
        else warn(setFiles(component, items))
      }
    } else if (/\{#[\w-]+\}$/.test(each.text))
      warn('this line has an id, but is neither a "## " heading nor a "- [ ]" task')
    else if (MISTYPED_LIST.test(each.text)) warn('this list is not read: the keys are files:, needs: and links:')
  })
}

function readTask(state: ParserState, line: Line & { kind: 'task' }): PlanNode {
  const { node, fault } = readNode(state, line, 'task')
  const status = MARKS[line.mark]
  state.warn(line.line, fault ?? (status ? undefined : `[${line.mark}] is read as [ ]: use [ ], [~], [x] or [!]`))
  node.status = status ?? 'pending'
  if (!fault) (state.component?.tasks ?? state.plan.looseTasks).push(node)
  return node
}

function linkComponents({ plan, edges, warn }: ParserState): void {
  const known = new Set(plan.components.map(({ id }) => id))
  for (const { component, key, ids, line } of edges) {
    const named = [...new Set(ids.map((id) => id.replace(/^#/, '')))]
    component[key] = named.filter((id) => known.has(id) && id !== component.id)
    for (const id of named) {
      if (!known.has(id)) warn(line, `${key}: names "${id}", and no component has that id`)
      else if (id === component.id) warn(line, `${key}: names the component itself`)
    }
  }
}
