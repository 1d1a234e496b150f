// The repository as a whole: removing it, and what shows when its address or its folder leads nowhere.
import { useRef, useState } from 'preact/hooks'
import { messageOf } from '../../../model/errors.ts'
import { go, Link, withParams } from '../../../ui/page/address.tsx'
import { useEscape } from '../../../ui/page/keyboard.ts'
import { request } from '../../../ui/page/requests.ts'
import { Command } from '../../../ui/page/text.tsx'
import type { RepositoryTab } from '../types.ts'

const MISSING = { gone: 'is gone', unmounted: 'is on a drive that does not answer' }

export function Unresolved({ why, repositories }: { why: string; repositories: RepositoryTab[] }) {
  return (
    <section class="unresolved" role="alert">
      <h1>This address leads to no repository</h1>
      <p>{why}</p>
      <Others repositories={repositories} />
      <p>To add a repository, run this in its folder:</p>
      <Command text="perch board" />
    </section>
  )
}

export function Missing({ tab, repositories }: { tab: RepositoryTab; repositories: RepositoryTab[] }) {
  if (!tab.missing) return null
  return (
    <section class="missing" role="alert">
      <p>
        <strong>The folder {MISSING[tab.missing]}:</strong> <code>{tab.path}</code>
      </p>
      <p>What perch saw here is kept, and the board goes on when the folder is back.</p>
      <Others repositories={repositories.filter(({ path }) => path !== tab.path)} />
    </section>
  )
}

function Others({ repositories }: { repositories: RepositoryTab[] }) {
  if (repositories.length === 0) return null
  return (
    <ul class="others" aria-label="Other repositories">
      {repositories.map(({ path, project, missing }) => (
        <li key={path}>
          <Link to={{ repo: path, component: null }} title={path}>
            <span class="row">
              <strong>{project}</strong>
              {missing && <span class="badge tone-idle">{missing}</span>}
            </span>
            <small>{path}</small>
          </Link>
        </li>
      ))}
    </ul>
  )
}

/** With `hasSessions` the board stays after it is removed, so the page stays on it and says why. */
export function Remove({ tab, hasSessions }: { tab: RepositoryTab; hasSessions: boolean }) {
  const [isAsking, setAsking] = useState(false)
  const [message, setMessage] = useState('')
  const opener = useRef<HTMLButtonElement>(null)
  useEscape(isAsking, () => {
    setAsking(false)
    opener.current?.focus()
  })
  async function remove(): Promise<void> {
    setAsking(false)
    try {
      const path = withParams('/repositories/remove', { repo: tab.path })
      const answer = await request<{ message: string }>(path, { method: 'POST' })
      if (hasSessions) setMessage(answer.message)
      else go({ view: 'board', repo: null, component: null }, 'replaceState')
    } catch (error) {
      setMessage(messageOf(error))
    }
  }
  return (
    <>
      {tab.isKept && (
        <button
          ref={opener}
          type="button"
          class="quiet"
          title="Take this repository off the page"
          aria-expanded={isAsking}
          onClick={() => setAsking(!isAsking)}
        >
          {isAsking ? 'Keep it' : 'Remove…'}
        </button>
      )}
      {isAsking && (
        <p class="removal">
          <span>Take {tab.project} off the page? Its files and its sessions stay.</span>
          <button type="button" class="button" onClick={remove}>
            Remove
          </button>
        </p>
      )}
      {message && !isAsking && <output class="removal">{message}</output>}
    </>
  )
}
