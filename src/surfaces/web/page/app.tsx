// The frame around every view: header, notices and keys.

import { useLayoutEffect } from 'preact/hooks'
import { go, keyOf, useParams } from '../../../ui/page/address.tsx'
import type { ClientName } from '../../../ui/page/clients.ts'
import { Clients } from '../../../ui/page/clients.ts'
import { useAnswer } from '../../../ui/page/requests.ts'
import { OpenSessions } from '../../../ui/page/session.tsx'
import { Command } from '../../../ui/page/text.tsx'
import type { Repositories } from '../../../ui/page/view.ts'
import { useViewFocus } from './focus.ts'
import { Header } from './header.tsx'
import { Keys } from './keys.tsx'
import { Disconnected, Notices } from './notices.tsx'
import { useStatus } from './status.ts'
import { useTab } from './tab.ts'
import { RepositoryFeed, viewIn } from './views.ts'

export function App() {
  return <RepositoryFeed>{(repositories) => <Frame repositories={repositories} />}</RepositoryFeed>
}

function Frame({ repositories }: { repositories: Repositories }) {
  const params = useParams()
  const view = viewIn(params)
  const { frame, ...status } = useStatus()
  const clients = useAnswer<ClientName[]>('/clients', frame?.id).value ?? []
  // The board has a stream of its own, and itself says when an address leads to no repository.
  const needsBoth = view.isOfRepository && repositories.connection !== 'unknownRepository'
  const connection = needsBoth && status.connection === 'live' ? repositories.connection : status.connection
  const isBroken = connection !== 'live' && connection !== 'connecting'
  const tabs = repositories.tabs.map((tab) => ({ ...tab, isCurrent: tab.isCurrent && !!view.isOfRepository }))
  const version = `${frame?.id} ${frame?.version}`

  // An address with only a component would turn into Now's when that is closed.
  useLayoutEffect(() => {
    if (params.component && !params.repo && !params.view) go({ view: view.name }, 'replaceState')
  })
  useViewFocus(view, view.opens && params[view.opens])
  useTab(connection, frame?.sessions ?? [], tabs.find(({ isCurrent }) => isCurrent)?.project)

  if (connection === 'needsToken') return <Locked />
  return (
    <Clients.Provider value={clients}>
      <Header tabs={tabs} isDemo={repositories.isDemo || !!params.demo} connection={connection} view={view} />
      {isBroken ? <Disconnected since={frame?.now} /> : frame && <Notices frame={frame} version={version} />}
      <main
        class={isBroken ? 'outdated' : undefined}
        onMouseDownCapture={dropSecondClick}
        onClickCapture={dropSecondClick}
      >
        {frame && (
          <OpenSessions.Provider value={frame.sessions}>
            <view.Page
              now={frame.now}
              version={version}
              activity={frame.activity}
              versionOf={(session) => `${frame.id} ${frame.resets} ${frame.changes[keyOf(session)]}`}
              sessions={frame.sessions}
              isLive={!isBroken}
            />
          </OpenSessions.Provider>
        )}
      </main>
      <Keys tabs={tabs} view={view} />
    </Clients.Provider>
  )
}

/** A double click is one action: its first click has often put another button under the pointer. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest('a, button:not([data-repeats])')))
    return
  event.preventDefault()
  event.stopPropagation()
}

/** In place of every view, while this browser has no token that the server accepts. */
function Locked() {
  return (
    <div class="locked" role="alert">
      <img src="/assets/icon.svg" alt="" />
      <h1>This page needs its token</h1>
      <p>Sessions hold private text, so each browser has to be let in once. Run this in a terminal:</p>
      <Command text="perch board --open" />
      <p>If that does not let this browser in, paste the address that it prints into the address bar.</p>
    </div>
  )
}
