// The board's view, and its event stream as the feed of the whole page.
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { isSameSession } from '../../../model/session.ts'
import { useParams } from '../../../ui/page/address.tsx'
import type { Feed, Server, View } from '../../../ui/page/view.ts'
import type { Model } from '../types.ts'
import { BoardView } from './board-view.tsx'
import { Unresolved } from './repository.tsx'
import { type Stream, useStream } from './stream.ts'

const CurrentStream = createContext<Stream | null>(null)

export const boardView: View = { name: 'board', label: 'Board', Page }

export const BoardFeed: Feed = ({ children }) => {
  const stream = useStream(useParams().repo)
  const { model, connection, unresolved } = stream
  const server = model && serverOf(model, unresolved === null)
  return <CurrentStream.Provider value={stream}>{children(connection, server)}</CurrentStream.Provider>
}

function Page() {
  const { model, unresolved } = useContext(CurrentStream) ?? {}
  if (!model) return null
  return unresolved ? <Unresolved why={unresolved} repositories={model.repositories} /> : <BoardView model={model} />
}

function serverOf(
  { session, now, demo, runs, repositories, repoPath, sessionsVersion }: Model,
  isResolved: boolean,
): Server {
  return {
    id: session.id,
    now,
    isDemo: demo,
    version: `${session.id} ${sessionsVersion} ${runs.length}`,
    tabs: repositories.map((tab) => ({ ...tab, isCurrent: isResolved && tab.path === repoPath })),
    lastEventOf: (name) => runs.find((run) => isSameSession(run, name))?.lastEventAt,
  }
}
