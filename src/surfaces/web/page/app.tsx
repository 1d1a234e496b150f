// The frame around every view: header, notices and keys.

import { useEffect } from 'preact/hooks'
import type { Warning } from '../../../model/errors.ts'
import { warningLines } from '../../../model/errors.ts'
import { Link, useParams } from '../../../ui/page/address.tsx'
import type { ClientName } from '../../../ui/page/clients.ts'
import { Clients } from '../../../ui/page/clients.ts'
import { useAnswer } from '../../../ui/page/requests.ts'
import { Command } from '../../../ui/page/text.tsx'
import type { Connection, Server } from '../../../ui/page/view.ts'
import { Header } from './header.tsx'
import { Keys } from './keys.tsx'
import { PageFeed, VIEWS } from './views.ts'

export function App() {
  return <PageFeed>{(connection, server) => <Frame connection={connection} server={server} />}</PageFeed>
}

function Frame({ connection, server }: { connection: Connection; server: Server | null }) {
  const params = useParams()
  const clients = useAnswer<ClientName[]>('/clients', server?.id).value ?? []
  const view = VIEWS.find(({ name }) => name === params.view) ?? VIEWS[0]
  const isBroken = connection !== 'live' && connection !== 'connecting'
  const tabs = server?.tabs ?? []

  const waiting = tabs.reduce((sum, each) => sum + each.waiting, 0)
  const project = tabs.find(({ isCurrent }) => isCurrent)?.project
  const mark = connection === 'needsToken' ? '(locked) ' : isBroken ? '(offline) ' : waiting ? `(${waiting}) ` : ''
  const title = `${mark}${project ? `${project} · ` : ''}perch`
  useEffect(() => {
    document.title = title
  }, [title])

  if (connection === 'needsToken') return <Locked />
  return (
    <Clients.Provider value={clients}>
      <Header server={server} connection={connection} view={view} />
      {isBroken ? <Disconnected connection={connection} /> : server && <Warnings version={server.version} />}
      <main class={isBroken ? 'outdated' : undefined}>
        {server && <view.Page {...server} projects={tabs.map((tab) => tab.project)} />}
      </main>
      <Keys tabs={tabs} />
    </Clients.Provider>
  )
}

function Disconnected({ connection }: { connection: Connection }) {
  return (
    <p class="notice" role="alert">
      {connection === 'unknownRepository' ? (
        <>
          perch is not watching this repository. <Link to={{ repo: null, component: null }}>Show those it watches</Link>
        </>
      ) : (
        'perch is not answering, so what you see may be out of date. Trying again…'
      )}
    </p>
  )
}

/** What the views may lack, such as the sessions in a file that cannot be read. */
function Warnings({ version }: { version: string }) {
  const lines = warningLines(useAnswer<Warning[]>('/warnings', version).value ?? [])
  if (lines.length === 0) return null
  return (
    <ul class="notice warnings" aria-label="Warnings" aria-live="polite">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  )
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
