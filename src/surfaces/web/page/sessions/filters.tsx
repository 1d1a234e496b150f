import { useContext } from 'preact/hooks'
import { go, type Params } from '../../../../ui/page/address.ts'
import { Clients } from '../../../../ui/page/client.tsx'
import { Icon } from '../../../../ui/page/icon.tsx'

const SINCE = { '': 'Any time', '24h': 'Last day', '7d': 'Last week', '30d': 'Last month', '365d': 'Last year' }
const SORTS = { '': 'Best match', time: 'Latest first', client: 'By client' }

export function Filters({ params, projects }: { params: Params; projects: string[] }) {
  const clients = Object.fromEntries(useContext(Clients).map(({ name, label }) => [name, label]))
  const field = (name: string, label: string) => ({
    'aria-label': label,
    value: params[name] ?? '',
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      go({ [name]: currentTarget.value }, 'replaceState'),
  })
  const choice = (name: string, label: string, options: Record<string, string>) => {
    // The address may hold a value that is not on offer, such as a date.
    const given = params[name]
    return (
      <select {...field(name, label)}>
        {Object.entries(given ? { ...options, [given]: options[given] ?? given } : options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    )
  }
  return (
    <div class="filters">
      <label class="search">
        <Icon name="search" />
        <input type="search" placeholder="Search every session" {...field('q', 'Search')} onKeyDown={toResults} />
      </label>
      {choice('client', 'Client', { '': 'All clients', ...clients })}
      {choice('since', 'Since', SINCE)}
      {choice('sort', 'Sort', SORTS)}
      <input placeholder="Project" list="projects" {...field('project', 'Project')} />
      <input placeholder="File written" {...field('file', 'File written')} />
      <datalist id="projects">
        {projects.map((project) => (
          <option key={project} value={project} />
        ))}
      </datalist>
    </div>
  )
}

function toResults(event: KeyboardEvent): void {
  if (event.isComposing || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return
  event.preventDefault()
  document.querySelector<HTMLElement>('.result')?.focus()
}
