import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import * as z from 'zod'
import { CLIENTS } from '../../clients/index.ts'
import { askDaemon } from '../../daemon/ask.ts'
import { updateIndex } from '../../engine/ingest/indexing.ts'
import type { Live } from '../../engine/live/live-session.ts'
import { poll } from '../../engine/live/poll.ts'
import { whyOutdated } from '../../engine/outdated.ts'
import type { Perch } from '../../engine/perch.ts'
import { sessionsCalled } from '../../engine/search/by-id.ts'
import { search } from '../../engine/search/search.ts'
import { conversationOf } from '../../engine/sessions/conversation.ts'
import { currentSession } from '../../engine/sessions/record.ts'
import { writesOf } from '../../engine/store/fragments.ts'
import { filteredKeys, isWriteTo, sessionAt } from '../../engine/store/sessions.ts'
import { Failure, messageOf } from '../../model/errors.ts'
import { isHidden } from '../../model/hiding.ts'
import { LIMITS } from '../../model/limits.ts'
import { clip, inert } from '../../model/text.ts'
import { parseSearch } from '../../ui/search-options.ts'
import { brief, conversationText, listReply, moment, pageReply } from './replies.ts'

const FILES_NAMED = 5
const ERROR_CHARS = 2000
/** A page that was sought begins so far before the words. */
const LEAD_CHARS = 1000

const annotations = { readOnlyHint: true, openWorldHint: false }
const limit = z.number().int().min(1).max(LIMITS.mcpResults).default(10)
const path = z.string().min(1).max(LIMITS.pathChars)

/** `onOutdated` is called when an upgrade leaves this process unable to answer. The call gets the reason as its error. */
export function addTools(server: McpServer, perch: Perch, onOutdated: (reason: Error) => void): void {
  const { env, store } = perch
  let last: Promise<unknown> = Promise.resolve()
  function checkUpToDate(): void {
    const reason = whyOutdated(perch)
    if (!reason) return
    onOutdated(reason)
    throw reason
  }
  /** One call at a time, so that calls made together share one indexing. */
  const answering =
    <Input>(answer: (input: Input) => Promise<string>) =>
    (input: Input) => {
      const reply = last
        .then(checkUpToDate)
        .then(() => answer(input))
        // Again, for a call that failed because an upgrade came in the middle of it.
        .catch((error) => {
          checkUpToDate()
          throw error
        })
        .then(
          (text) => ({ content: [{ type: 'text' as const, text }] }),
          (error) => ({
            content: [{ type: 'text' as const, text: clip(inert(messageOf(error)), ERROR_CHARS) }],
            isError: true,
          }),
        )
      last = reply
      return reply
    }
  async function caughtUp(): Promise<Live[]> {
    if (!(await askDaemon(env, 'settle', {}))) await updateIndex(perch)
    return (await poll(perch)).all
  }

  server.registerTool(
    'search_sessions',
    {
      description:
        'Search the prompts, replies, commands and titles of past and open coding-agent sessions, best match first. With no query, lists the latest.',
      inputSchema: {
        query: z.string().max(LIMITS.queryChars).optional().describe('A few distinctive words'),
        client: z
          .string()
          .optional()
          .describe(CLIENTS.map(({ name }) => name).join(', ')),
        project: path.optional().describe('A folder, or the name of one'),
        since: z.string().optional().describe('YYYY-MM-DD, or an age such as 7d or 12h'),
        limit,
      },
      annotations,
    },
    answering(async ({ limit, ...typed }) => {
      const request = parseSearch({ ...typed, limit: String(limit + 1) }, env, perch.now())
      const { found, isGuess } = search(perch, request, await caughtUp())
      const sessions = found.map((session) => ({ ...brief(session), snippet: session.snippet }))
      return listReply(sessions, limit, { exact: !isGuess })
    }),
  )

  server.registerTool(
    'read_session',
    {
      description:
        "Read one page of a session: prompts, replies, commands and files written, without tool output. Pass the reply's nextOffset as offset for the next page.",
      inputSchema: {
        id: z.string().min(4).max(LIMITS.idChars).describe("The session's id, or the start of it"),
        offset: z.number().int().default(0).describe('In characters. A negative one counts from the end'),
        seek: z.string().min(1).max(LIMITS.queryChars).optional().describe('Begin near where this text next occurs'),
      },
      annotations,
    },
    answering(async ({ id, offset, seek }) => {
      const open = await caughtUp()
      // A model could find every hidden session by trying the starts of ids.
      const [row, ...others] = sessionsCalled(perch, id).filter(
        (each) => each.id === id || !isHidden(perch.config.hide, each),
      )
      if (!row) throw new Failure(`no session has the id "${id}". search_sessions gives ids.`)
      if (others.length > 0) throw new Failure(`"${id}" may be ${[row, ...others].map((each) => each.id).join(', ')}`)
      const text = conversationText(conversationOf(perch, row.key).messages)
      const from = offset < 0 ? Math.max(0, text.length + offset) : offset
      const found = seek === undefined ? 0 : text.slice(from).search(new RegExp(seek.replace(/\W/g, '\\$&'), 'i'))
      if (found < 0) throw new Failure(`"${seek}" does not occur after offset ${from}`)
      return pageReply(currentSession(row, perch, open), text, from + Math.max(0, found - LEAD_CHARS))
    }),
  )

  server.registerTool(
    'list_open_sessions',
    {
      description:
        'List the sessions that are open now, your own among them: working, waiting for the user, or idle. Those that wait come first.',
      annotations,
    },
    answering(async () => {
      const sessions = (await poll(perch)).open.map(({ session }) => {
        const { since, unseen, asks } = session
        return { ...brief(session), since: moment(since), unseen, asks }
      })
      return listReply(sessions, sessions.length)
    }),
  )

  server.registerTool(
    'who_wrote_file',
    {
      description:
        'List the sessions that wrote a file, or into a folder, latest write first. Changes made by hand, and most made by shell commands, are not known.',
      inputSchema: { path: path.describe('An absolute path, or the end of one such as src/cart.ts'), limit },
      annotations,
    },
    answering(async ({ path, limit }) => {
      const { filter } = parseSearch({ file: path }, env, perch.now())
      const open = await caughtUp()
      const isWanted = isWriteTo(filter.file ?? path)
      const writers = filteredKeys(store, { ...filter, hide: perch.config.hide }, undefined).map((key) => {
        const writes = writesOf(store, key).filter((write) => isWanted(write.path))
        return { key, at: writes.at(-1)?.at ?? 0, files: writes.slice(-FILES_NAMED).map((write) => write.path) }
      })
      const latest = writers.sort((a, b) => b.at - a.at).slice(0, limit + 1)
      const sessions = latest.flatMap(({ key, at, files }) => {
        const row = sessionAt(store, key)
        return row ? { ...brief(currentSession(row, perch, open)), wroteAt: moment(at), files } : []
      })
      return listReply(sessions, limit)
    }),
  )
}
