import { currentParams, Link } from '../../../ui/page/address.tsx'
import { Icon } from '../../../ui/page/icon.tsx'
import type { Connection, Server, Tab, View } from '../../../ui/page/view.ts'
import { switchTheme } from './theme.ts'
import { VIEWS } from './views.ts'

export function Header({ server, connection, view }: { server: Server | null; connection: Connection; view: View }) {
  return (
    <header class="top">
      <span class="brand">
        <img src="/assets/icon.svg" alt="" />
        perch
      </span>
      <nav class="repositories" aria-label="Repositories">
        {server?.tabs.map((tab) => (
          <TabLink key={tab.path} tab={tab} />
        ))}
      </nav>
      {(server?.isDemo || currentParams().demo) && <span class="demo">Demo: made-up data</span>}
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
      <button type="button" class="quiet show-keys" aria-label="Keys" title="Keys" popovertarget="keys">
        <Icon name="keys" />
      </button>
    </header>
  )
}

function TabLink({ tab: { path, project, waiting, working, isCurrent } }: { tab: Tab }) {
  return (
    <Link to={{ repo: path, view: null, component: null }} title={path} isCurrent={isCurrent}>
      {project}
      {waiting > 0 && (
        <span class="count tone-waiting" title={`${waiting} waiting`}>
          {waiting}
        </span>
      )}
      {working > 0 && (
        <span class="count tone-working" title={`${working} working`}>
          {working}
        </span>
      )}
    </Link>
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
