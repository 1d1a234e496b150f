import { useEffect } from 'preact/hooks'
import { type Link as LinkState, useStream } from '../../../features/board/page/stream.ts'
import { useParams } from '../../../ui/page/address.ts'
import { type ClientName, Clients } from '../../../ui/page/client.tsx'
import { Link } from '../../../ui/page/link.tsx'
import { useAnswer } from '../../../ui/page/requests.ts'
import { Header } from './header.tsx'
import { Keys } from './keys.tsx'
import { Locked } from './locked.tsx'
import { VIEWS } from './views.ts'

export function App() {
  const params = useParams()
  const { model, link } = useStream(params.repo)
  const clients = useAnswer<ClientName[]>('/clients', model?.session.id).value ?? []
  const view = VIEWS.find(({ name }) => name === params.view) ?? VIEWS[0]
  const isBroken = link !== 'live' && link !== 'connecting'

  const waiting = model?.repositories.reduce((sum, each) => sum + each.waiting, 0)
  const mark = link === 'needsToken' ? '(locked) ' : isBroken ? '(offline) ' : waiting ? `(${waiting}) ` : ''
  const title = `${mark}${model ? `${model.session.project} · ` : ''}perch`
  useEffect(() => {
    document.title = title
  }, [title])

  if (link === 'needsToken') return <Locked />
  return (
    <Clients.Provider value={clients}>
      <Header model={model} link={link} view={view} />
      {isBroken && (
        <p class="notice" role="alert">
          <Trouble link={link} />
        </p>
      )}
      <main class={isBroken ? 'outdated' : undefined}>{model && <view.Page model={model} />}</main>
      <Keys model={model} />
    </Clients.Provider>
  )
}

function Trouble({ link }: { link: LinkState }) {
  if (link === 'unknownRepository') {
    return (
      <>
        perch is not watching this repository. <Link to={{ repo: null, component: null }}>Show those it watches</Link>
      </>
    )
  }
  return <>perch is not answering, so what you see may be out of date. Trying again…</>
}
