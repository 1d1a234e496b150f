// The board's view, and its event stream as the feed of the whole page.
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { isSameSession } from '../../../model/session.ts'
import { useParams } from '../../../ui/page/address.tsx'
import type { Feed, Server, View } from '../../../ui/page/view.ts'
import type { Model } from '../types.ts'
import { BoardView } from './board-view.tsx'
import { useStream } from './stream.ts'

const CurrentModel = createContext<Model | null>(null)

export const boardView: View = { name: 'board', label: 'Board', Page }

export const BoardFeed: Feed = ({ children }) => {
  const { model, connection } = useStream(useParams().repo)
  return <CurrentModel.Provider value={model}>{children(connection, model && serverOf(model))}</CurrentModel.Provider>
}

function Page() {
  const model = useContext(CurrentModel)
  return model && <BoardView model={model} />
}

function serverOf({ session, now, demo, runs, repositories, repoPath, sessionsVersion }: Model): Server {
  return {
    id: session.id,
    now,
    isDemo: demo,
    version: `${session.id} ${sessionsVersion} ${runs.length}`,
    tabs: repositories.map((tab) => ({ ...tab, isCurrent: tab.path === repoPath })),
    lastEventOf: (name) => runs.find((run) => isSameSession(run, name))?.lastEventAt,
  }
}
