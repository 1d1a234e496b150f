import { MARKS, type StateWord } from '../../../model/state-words.ts'
import { Link } from '../../../ui/page/address.tsx'
import { Icon } from '../../../ui/page/icon.tsx'
import type { Connection, Tab, View } from '../../../ui/page/view.ts'
import { prefixOf } from './tab-names.ts'
import { switchTheme } from './theme.ts'
import { VIEWS } from './views.ts'

interface Props {
  tabs: Tab[]
  isDemo: boolean
  connection: Connection
  view: View
}

export function Header({ tabs, isDemo, connection, view }: Props) {
  return (
    <header class="top">
      <span class="brand">
        <img src="/assets/icon.svg" alt="" />
        perch
      </span>
      <nav class={view.isOfRepository ? 'repositories chosen' : 'repositories'} aria-label="Repositories">
        {tabs.map((tab) => (
          <TabLink key={tab.path} tab={tab} prefix={prefixOf(tab, tabs)} />
        ))}
      </nav>
      {isDemo && <span class="demo">Demo: made-up data</span>}
      <nav class="views" aria-label="Views">
        {VIEWS.map(({ name, label }) => (
          <Link key={name} to={{ view: name }} isCurrent={name === view.name}>
            {label}
          </Link>
        ))}
      </nav>
      <ConnectionLabel connection={connection} />
      <button type="button" class="quiet" aria-label="Light or dark" title="Light or dark" onClick={switchTheme}>
        <Icon name="theme" />
      </button>
      <button type="button" class="quiet" aria-label="Keys" title="Keys" popovertarget="keys">
        <Icon name="keys" />
      </button>
    </header>
  )
}

const COUNTED = ['waiting', 'failed', 'working'] as const

function TabLink({ tab, prefix }: { tab: Tab; prefix: string }) {
  return (
    <Link to={{ repo: tab.path, view: null, component: null }} title={tab.path} isCurrent={tab.isCurrent}>
      <span class={tab.missing ? 'is-missing' : undefined}>
        {prefix && <small>{prefix}</small>}
        {tab.project}
      </span>
      {tab.missing && <span class="badge tone-idle">{tab.missing}</span>}
      {COUNTED.filter((group) => tab[group] > 0).map((group) => (
        <Count key={group} group={group} count={tab[group]} />
      ))}
    </Link>
  )
}

function Count({ group, count }: { group: StateWord; count: number }) {
  const words = `${count} ${group}`
  return (
    <span class={`count tone-${group}`} role="img" aria-label={words} title={words}>
      {group !== 'working' && `${MARKS[group]} `}
      {count}
    </span>
  )
}

function ConnectionLabel({ connection }: { connection: Connection }) {
  const [tone, words] =
    connection === 'live'
      ? ['done', 'Live']
      : connection === 'connecting'
        ? ['idle', 'Connecting']
        : ['blocked', 'Disconnected']
  return (
    <span class={`connection state tone-${tone}`} role="status">
      {words}
    </span>
  )
}
