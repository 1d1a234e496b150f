import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import * as z from 'zod'
import { CLIENTS } from '../../clients/index.ts'
import { reviewLines, reviewOf } from '../../features/review/public.ts'
import { Failure, messageOf, Outdated, UsageError, type Warning, warningLines } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { guessNotice } from '../../model/search/notice.ts'
import { countByGroup, type Session } from '../../model/session.ts'
import { clip, inert } from '../../model/text.ts'
import { currentFolder } from '../../system/environment.ts'
import { parseSearch } from '../../ui/search-options.ts'
import type { Input as CommandInput } from '../../ui/terminal/command.ts'
import { PLAIN } from '../../ui/terminal/palette.ts'
import { sessionsCalled } from '../../ui/terminal/refs.ts'
import { blameReply } from './blame.ts'
import {
  brief,
  candidateLine,
  conversationText,
  foundBrief,
  listReply,
  moment,
  openBrief,
  pageReply,
} from './replies.ts'

const FILES_NAMED = 5
const ERROR_CHARS = 5000
/** A page that was sought begins so far before the words. */
const LEAD_CHARS = 1000
const FORGOTTEN = 'that session has just been forgotten'

const annotations = { readOnlyHint: true, openWorldHint: false }
const limit = z.number().int().min(1).max(LIMITS.mcpResults).default(10)
const path = z.string().min(1).max(LIMITS.pathChars)
const sessionName = {
  id: z
    .union(
      [z.string().min(1).max(LIMITS.queryChars), z.number().int().min(1)],
      "Expected a string, or an open session's number",
    )
    .describe("The session's id or its start; or its branch, worktree, number while open, or words from it"),
  client: z.string().max(LIMITS.idChars).optional().describe('Needed only when two clients have that id'),
}

/** A tool has arguments where the command has flags. What is in quotes is the caller's own text. */
function errorText(error: unknown): string {
  if (!(error instanceof UsageError)) return messageOf(error)
  const named = (all: string, name?: string): string => (name === 'file' ? 'path' : (name ?? all))
  return error.message.replace(/".*"|--(output|client|project|file|branch|since|until|without)\b/g, named)
}

/** A hidden session is found only by its whole id. */
async function sessionCalled(
  input: Pick<CommandInput, 'sessions' | 'env'>,
  id: string | number,
  client: string | undefined,
): Promise<{ session: Session; warnings: Warning[] }> {
  const ref = String(id)
  const { warnings } = await input.sessions.search({ limit: 0 })
  const { found, by } = await sessionsCalled(input, ref, { client: client?.toLowerCase(), isAgent: true, cached: true })
  const [session] = found
  if (found.length > 1 || (session && by === 'guess')) {
    const { sessions: open } = await input.sessions.status({ cached: true })
    const named = found.map((each) => candidateLine(each, open))
    throw new Failure([`"${ref}" may be one of these. Call again with its id.`, ...named].join('\n'))
  }
  if (session) return { session, warnings }
  throw new Failure([`no session matches "${ref}". search_sessions gives ids.`, ...warningLines(warnings)].join('\n'))
}

/** `onOutdated` is called when an upgrade leaves this process unable to answer. The call gets the reason as its error. */
export function addTools(
  server: McpServer,
  { sessions, env, engine }: Pick<CommandInput, 'sessions' | 'env' | 'engine'>,
  onOutdated: (reason: Error) => void,
): void {
  const answering =
    <Input>(answer: (input: Input, signal?: AbortSignal) => Promise<string>) =>
    (input: Input, call?: { signal: AbortSignal }) =>
      answer(input, call?.signal).then(
        (text) => ({ content: [{ type: 'text' as const, text }] }),
        (error) => {
          if (error instanceof Outdated) onOutdated(error)
          return {
            content: [{ type: 'text' as const, text: clip(inert(errorText(error)), ERROR_CHARS) }],
            isError: true,
          }
        },
      )

  server.registerTool(
    'search_sessions',
    {
      description:
        'Search the prompts, replies, commands, errors and titles of past and open coding-agent sessions, best match first. With no query, lists the latest. A session that lacks some of the words is still found, lower down, with those words in missing; notice says when none has them all. To read around a snippet, pass its matchedAt to read_session as seek.',
      inputSchema: {
        query: z
          .string()
          .max(LIMITS.queryChars)
          .optional()
          .describe(
            'Words, or a whole sentence about what the session did. Words in "double quotes" are a phrase. Or just a commit hash, or a pull request (#7)',
          ),
        output: z.string().max(LIMITS.queryChars).optional().describe('Exact text that a tool printed. Takes seconds'),
        client: z
          .string()
          .optional()
          .describe(CLIENTS.map(({ name }) => name).join(', ')),
        project: path.optional().describe('A folder, or the name of one'),
        branch: path.optional().describe('The whole name of a git branch that the session was on'),
        since: z
          .string()
          .optional()
          .describe(
            "Active from then on: today, yesterday, a weekday (the latest such day), YYYY-MM-DD, a time in ISO 8601, or an age such as 7d or 12h. Days are in the user's time zone",
          ),
        until: z.string().optional().describe('Active until then, in the same forms. A day counts to its end'),
        without: z
          .union([z.string(), z.array(z.string())], 'Expected a string, or a list of strings')
          .optional()
          .describe('Leave out the sessions that have any of these. Several words in one string are a phrase'),
        limit,
      },
      annotations,
    },
    answering(async ({ limit, ...typed }, signal) => {
      const result = await sessions.search(
        {
          ...parseSearch(typed, env, Date.now()),
          cwd: currentFolder(),
          limit: limit + 1,
        },
        { signal },
      )
      const { found, isGuess, unsearched, warnings } = result
      // A match inside a mask would let a model spell out the secret, a letter at a time.
      const shown = typed.output ? found.filter(({ highlights }) => highlights.length > 0) : found
      const notes = {
        exact: !isGuess,
        notice: guessNotice(result) ?? result.whyNone,
        ...(unsearched && { unsearched }),
      }
      return listReply(shown.map(foundBrief), limit, warnings, notes)
    }),
  )

  server.registerTool(
    'read_session',
    {
      description:
        "Read one page of a session: prompts, replies, files written, and commands with their results and an excerpt of the output where they failed. Pass the reply's nextOffset as offset for the next page.",
      inputSchema: {
        ...sessionName,
        offset: z.number().int().default(0).describe('In characters. A negative one counts from the end'),
        seek: z.string().min(1).max(LIMITS.queryChars).optional().describe('Begin near where this text next occurs'),
      },
      annotations,
    },
    answering(async ({ id, client, offset, seek }) => {
      const { session, warnings } = await sessionCalled({ sessions, env }, id, client)
      const shown = await sessions.show({ session, include: ['conversation'], cached: true })
      if (!shown.session) throw new Failure(FORGOTTEN)
      const text = conversationText(shown.conversation?.messages ?? [])
      const from = offset < 0 ? Math.max(0, text.length + offset) : offset
      const sought = seek === undefined ? 0 : text.slice(from).search(new RegExp(seek.replace(/\W/g, '\\$&'), 'i'))
      if (sought < 0) throw new Failure(`"${seek}" does not occur after offset ${from}`)
      return pageReply(shown.session, text, from + Math.max(0, sought - LEAD_CHARS), warnings)
    }),
  )

  server.registerTool(
    'review_session',
    {
      description:
        "What a session did, as against what it said: concerns, the request, its last reply, its checks with their last results, files with line counts, what is uncommitted, commits, pull requests and open todos. Pass the reply's nextOffset as offset for the next page.",
      inputSchema: {
        ...sessionName,
        diff: z.boolean().default(false).describe('Also the lines of each edit, by file'),
        offset: z.number().int().min(0).default(0).describe('In characters'),
      },
      annotations,
    },
    answering(async ({ id, client, diff, offset }) => {
      const { session, warnings } = await sessionCalled({ sessions, env }, id, client)
      const review = await reviewOf({ sessions, env }, session, { diffs: diff, cached: true })
      if (!review) throw new Failure(FORGOTTEN)
      const lines = reviewLines(review, { palette: PLAIN, home: env.home }, { width: Number.POSITIVE_INFINITY })
      return pageReply(review, lines.join('\n'), offset, warnings)
    }),
  )

  server.registerTool(
    'list_open_sessions',
    {
      description:
        'List the sessions that are open now, your own among them, with their branch or worktree and what each asks, is doing or has finished. Those that wait for the user come first, then the failed.',
      annotations,
    },
    answering(async () => {
      const { sessions: open, warnings } = await sessions.status()
      return listReply(open.map(openBrief), open.length, warnings, { counts: countByGroup(open) })
    }),
  )

  server.registerTool(
    'blame',
    {
      description:
        'Which sessions wrote the lines of a file as it is now, or the lines that a commit adds, and the prompts that led to them. Most lines first.',
      inputSchema: {
        path: path.optional().describe("The file's absolute path. With commit, the repository's folder"),
        line: z.number().int().min(1).optional().describe('Only this line of the file'),
        commit: z.string().min(1).max(LIMITS.idChars).optional().describe('A hash, or a revision such as HEAD~2'),
      },
      annotations,
    },
    answering(async (question) => blameReply(await engine(), env, question)),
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
      const request = parseSearch({ file: path }, env, Date.now())
      const { found, warnings } = await sessions.search({ ...request, sort: 'write', limit: limit + 1 })
      const listed = found.map(({ writes = [], ...session }) => ({
        ...brief(session),
        wroteAt: moment(writes.at(-1)?.at ?? 0),
        files: writes.slice(-FILES_NAMED).map((write) => write.path),
      }))
      return listReply(listed, limit, warnings)
    }),
  )
}
