// The search box and its filters. The address holds their values.
import type { ComponentChildren } from 'preact'
import { useContext, useMemo, useState } from 'preact/hooks'
import type { Choices } from '../../../../engine/api.ts'
import { DAY_NAMES } from '../../../../model/period.ts'
import { go, type Params, withParams } from '../../../../ui/page/address.tsx'
import { Clients } from '../../../../ui/page/clients.ts'
import { Icon } from '../../../../ui/page/icon.tsx'
import { useAnswer } from '../../../../ui/page/requests.ts'
import { prefixOf } from '../tab-names.ts'
import { FILTERS, FROM_THE_TOP, minusWordsIn } from './search.ts'

type Option = [value: string, text: string]
type Name = keyof typeof FILTERS

const SORTS: Option[] = [
  ['time', 'Latest first'],
  ['client', 'By client'],
]
const AGES = { '24h': 'A day ago', '7d': 'A week ago', '30d': 'A month ago', '365d': 'A year ago' }
const TIME_HINT = 'today, yesterday, a weekday, a date as YYYY-MM-DD, or an age such as 7d'
const NO_FILTERS = Object.fromEntries(Object.keys(FILTERS).map((name) => [name, null]))

const set = (changes: Params): void => go({ ...changes, ...FROM_THE_TOP }, 'replaceState')

interface Props {
  params: Params
  /** Changes when there may be other projects or branches. */
  version: string
  /** What was found, in a few words. */
  children: ComponentChildren
}

export function Filters({ params, version, children }: Props) {
  const [isUnfolded, setUnfolded] = useState(false)
  const clients = useContext(Clients).map(({ name, label }): Option => [name, label])
  const { value: choices } = useAnswer<Choices>(
    withParams('/search/choices', { projectPath: params.projectPath }),
    version,
  )
  const projects = useMemo(() => projectsIn(choices), [choices])
  const branches = useMemo(() => choices?.branches.map((branch): Option => [branch, branch]) ?? [], [choices])

  const input = (name: Name, placeholder: string, more = {}) => (
    <input
      aria-label={FILTERS[name]}
      value={params[name] ?? ''}
      onInput={({ currentTarget }) => set({ [name]: currentTarget.value })}
      {...{ placeholder, ...more }}
    />
  )
  const time = (name: Name) => input(name, 'Any time', { list: 'times', title: TIME_HINT, autocomplete: 'off' })
  const menu = (name: Name, options: Option[]) => (
    <Menu
      label={FILTERS[name]}
      value={params[name]}
      none="All"
      options={options}
      onChoice={(value) => set({ [name]: value })}
    />
  )
  const field = (name: Name, control: ComponentChildren, isRare = true) => (
    <Field label={FILTERS[name]} isSet={!!params[name]} isFolded={isRare && !isUnfolded}>
      {control}
    </Field>
  )
  return (
    <div class="filters">
      <label class="search">
        <Icon name="search" />
        <input
          type="search"
          aria-label="Search"
          placeholder={'A few words, a sentence, or "a phrase"'}
          value={params.q ?? ''}
          onInput={({ currentTarget }) => set({ q: currentTarget.value })}
          onKeyDown={toResults}
        />
      </label>
      {params.project && field('project', input('project', ''))}
      {(params.projectPath || !params.project) && field('projectPath', menu('projectPath', projects), false)}
      {field('since', time('since'), false)}
      {field('branch', menu('branch', branches))}
      {field('until', time('until'))}
      {field('client', menu('client', clients))}
      {field('file', input('file', 'Any'))}
      {field('without', input('without', 'Words, or "a phrase"'))}
      <datalist id="times">
        {DAY_NAMES.map((day) => (
          <option key={day} value={day} />
        ))}
        {Object.entries(AGES).map(([age, label]) => (
          <option key={age} value={age} label={label} />
        ))}
      </datalist>
      <div class="row">
        <small class="found fill" aria-live="polite">
          {children}
        </small>
        {Object.keys(FILTERS).some((name) => params[name]) && (
          <button type="button" class="quiet" onClick={() => set(NO_FILTERS)}>
            Clear
          </button>
        )}
        <button type="button" class="quiet" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
          {isUnfolded ? 'Fewer filters' : 'More filters'}
        </button>
        <Menu label="Sort" value={params.sort} none="Best match" options={SORTS} onChoice={(sort) => set({ sort })} />
      </div>
    </div>
  )
}

export const isTypingTime = (): boolean => !!document.activeElement?.matches('[list=times]')

export function MinusHint({ params: { q, without } }: { params: Params }) {
  const { words, rest } = minusWordsIn(q ?? '')
  if (words.length === 0) return null
  const leaveOut = (): void => set({ q: rest, without: [...words, without ?? ''].join(' ').trim() })
  return (
    <p class="minus-hint row">
      <span>A minus leaves nothing out.</span>
      <button type="button" class="button" onClick={leaveOut}>
        Search without {words.join(', ')}
      </button>
    </p>
  )
}

function projectsIn(choices: Choices | undefined): Option[] {
  const byName = Map.groupBy(choices?.projects ?? [], ({ project }) => project)
  return (choices?.projects ?? []).map((each) => {
    const prefix = prefixOf(each, byName.get(each.project) ?? [])
    // The name comes first, since typing in a menu goes by the start.
    return [each.path, prefix ? `${each.project} (${prefix}${each.project})` : each.project || each.path]
  })
}

interface FieldProps {
  label: string
  isSet: boolean
  isFolded: boolean
  children: ComponentChildren
}

function Field({ label, isSet, isFolded, children }: FieldProps) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label class={isSet ? 'field is-set' : isFolded ? 'field folded-away' : 'field'}>
      <span>{label}</span>
      {children}
    </label>
  )
}

interface MenuProps {
  label: string
  value: string | null | undefined
  /** What no value is called. */
  none: string
  options: Option[]
  onChoice(value: string): void
}

/** Options come latest first. In a longer menu, only the first few stay so. */
const LONG_MENU = 12
const RECENT = 5
const BY_NAME = new Intl.Collator(undefined, { numeric: true })

function Menu({ label, value, none, options, onChoice }: MenuProps) {
  // A history can have thousands of branches.
  const items = useMemo(() => {
    // The address may hold a value that is not on offer.
    const unlisted: Option[] = value && !options.some(([each]) => each === value) ? [[value, value]] : []
    const listed = (some: Option[]) =>
      some.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))
    if (options.length <= LONG_MENU) return listed([['', none], ...options, ...unlisted])
    const others = [...options.slice(RECENT), ...unlisted].sort(([, a], [, b]) => BY_NAME.compare(a, b))
    return (
      <>
        {listed([['', none]])}
        <optgroup label="Recent">{listed(options.slice(0, RECENT))}</optgroup>
        <optgroup label="Others, by name">{listed(others)}</optgroup>
      </>
    )
  }, [value, none, options])
  return (
    <select aria-label={label} value={value ?? ''} onInput={({ currentTarget }) => onChoice(currentTarget.value)}>
      {items}
    </select>
  )
}

function toResults(event: KeyboardEvent): void {
  if (event.isComposing || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return
  event.preventDefault()
  document.querySelector<HTMLElement>('.result')?.focus()
}
