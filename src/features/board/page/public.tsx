// The board's view, and its event stream as the feed of the header's tabs.
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { useParams } from '../../../ui/page/address.tsx'
import type { Feed, View, ViewProps } from '../../../ui/page/view.ts'
import { BoardView } from './board-view.tsx'
import { Unresolved } from './repository.tsx'
import { type Stream, useStream } from './stream.ts'

const CurrentStream = createContext<Stream | null>(null)

export const boardView: View = {
  name: 'board',
  label: 'Board',
  Page,
  isOfRepository: true,
  focus: ['.component[aria-current]', '.component[href]', '.board:has(.no-plan) .tree button'],
  opens: 'component',
}

export const BoardFeed: Feed = ({ children }) => {
  const stream = useStream(useParams().repo)
  const { model, connection, unknown } = stream
  const served = (model ?? unknown)?.repositories ?? []
  const tabs = served.map((tab) => ({ ...tab, isCurrent: tab.path === model?.repoPath }))
  const repositories = { connection, tabs, isDemo: model?.demo ?? false }
  return <CurrentStream.Provider value={stream}>{children(repositories)}</CurrentStream.Provider>
}

function Page({ version }: ViewProps) {
  const { model, unknown } = useContext(CurrentStream) ?? {}
  if (unknown) return <Unresolved why={unknown.error} repositories={unknown.repositories ?? []} />
  return model ? <BoardView model={model} version={version} /> : null
}
