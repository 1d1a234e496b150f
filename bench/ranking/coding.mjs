// The questions in questions.json are model-labelled. The sessions that they ask about are the work of the authors of
// entireio/external-agents, marot/spotter and badlogic/pi-mono on GitHub, and none of them is in this repository.
import { readFileSync } from 'node:fs'
import { checkpointBranch, filesIn, gitIn, PLACES, unpackSessions, writeInto } from '../lib/public-sessions.mjs'

/** The sessions among the test fixtures of marot/spotter and badlogic/pi-mono. */
const FIXTURES = [
  { client: 'Claude Code', paths: /^test\/fixtures\/transcripts\/[^/]+\.jsonl$/, id: /"sessionId": ?"([\w-]+)"/ },
  { client: 'Pi', paths: /^packages\/coding-agent\/test\/fixtures\/[^/]+\.jsonl$/, id: /"id": ?"([\w-]+)"/ },
]

/** One history of all the clones. Sessions that no question names only compete for the places. */
export function codingHistory(clones) {
  return {
    questions: JSON.parse(readFileSync(new URL('questions.json', import.meta.url), 'utf8')),
    write(home) {
      for (const clone of clones) {
        const git = gitIn(clone, home)
        const count = checkpointBranch(git) ? unpackSessions(git, home).size : unpackFixtures(git, home)
        if (count === 0) throw new Error(`${clone} has no sessions.`)
      }
    },
  }
}

function unpackFixtures(git, home) {
  let count = 0
  for (const { path, blob } of filesIn(git('ls-tree', '-r', '-l', 'HEAD').toString())) {
    const fixture = FIXTURES.find(({ paths }) => paths.test(path))
    const text = fixture && git('cat-file', 'blob', blob).toString()
    const id = text?.match(fixture.id)?.[1]
    if (!id) continue
    writeInto(home, PLACES[fixture.client](id), text)
    count++
  }
  return count
}
