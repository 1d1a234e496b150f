import type { Model, RepositoryTab } from '../../../features/board/model/model.ts'
import type { Link as LinkState } from '../../../features/board/page/stream.ts'
import { currentParams } from '../../../ui/page/address.ts'
import { Icon } from '../../../ui/page/icon.tsx'
import { Link } from '../../../ui/page/link.tsx'
import { switchTheme } from './theme.ts'
import { VIEWS, type View } from './views.ts'

export function Header({ model, link, view }: { model: Model | null; link: LinkState; view: View }) {
  return (
    <header class="top">
      <span class="brand">
        <img src="/assets/icon.svg" alt="" />
        perch
      </span>
      <nav class="repositories" aria-label="Repositories">
        {model?.repositories.map((tab) => (
          <Tab key={tab.path} tab={tab} isCurrent={tab.path === model.repoPath} />
        ))}
      </nav>
      {(model?.demo || currentParams().demo) && <span class="demo">Demo: made-up data</span>}
      <nav class="views" aria-label="Views">
        {VIEWS.map(({ name, label }) => (
          <Link key={name} to={{ view: name }} isCurrent={name === view.name}>
            {label}
          </Link>
        ))}
      </nav>
      <Connection link={link} />
      <button type="button" class="quiet" aria-label="Light or dark" title="Light or dark" onClick={switchTheme}>
        <Icon name="theme" />
      </button>
      <button type="button" class="quiet show-keys" aria-label="Keys" title="Keys" popovertarget="keys">
        <Icon name="keys" />
      </button>
    </header>
  )
}

function Tab({ tab: { path, project, waiting, working }, isCurrent }: { tab: RepositoryTab; isCurrent: boolean }) {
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

function Connection({ link }: { link: LinkState }) {
  const [tone, words] =
    link === 'live' ? ['done', 'Live'] : link === 'connecting' ? ['idle', 'Connecting'] : ['blocked', 'Disconnected']
  return (
    <span class={`connection state tone-${tone}`} role="status">
      {words}
    </span>
  )
}
