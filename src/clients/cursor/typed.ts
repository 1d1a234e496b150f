// What stands in the user's turn: blocks of context, and then the query, which the client may have written itself.
import { time } from '../../model/json.ts'

export interface UserText {
  /** Empty for a message of context alone. */
  text: string
  at: number | undefined
}

const [QUERY_START, QUERY_END] = ['<user_query>', '</user_query>']
const LEADING = /^(?:\[(?:Image|File(?:: [^\]\n]{1,255})?)\]$|<([a-z][\w-]{0,60})(?: [^>\n]{0,400})?>)/m
/** Without a query's tags, any other block may be the user's own. */
const CONTEXT =
  /^(?:timestamp|user_info|project_layout|rules|\w+_rules|cursor_\w+|\w+_skills|agent_transcripts|cloud_\w+|open_and_recently_viewed_files|system[_-]reminder|instructions_update|mcp_\w+|git_status|(?:attached|image)_files|uploaded_documents|external_links|dynamic_tools|\w+_notification)$/
const TIMESTAMP = /^<timestamp>(?:\w+, )?([^<(]{1,40})\(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)<\/timestamp>/
/** The queries that follow a background task's end, or a button. A transcript has no field that marks them. */
const CLIENT_QUERY =
  /^(?:Briefly inform the user about the task result|Perform any necessary follow-up actions in response to|The above subagent result is already visible to the user|You are the forked subagent|Execute the selected diff-tab)/
const BUILD_PLAN =
  'Implement the plan as specified, it is attached for your reference. Do NOT edit the plan file itself.'

export function userText(whole: string): UserText {
  let [rest, at, unwrapped] = [whole.trim(), undefined as number | undefined, undefined as string | undefined]
  // Block by block, since an attached file can hold a query's tags.
  while (!rest.startsWith(QUERY_START)) {
    const match = LEADING.exec(rest.slice(0, 512))
    if (match?.index !== 0) break
    const [mark, tag] = match
    const closing = tag ? `</${tag}>` : mark
    const end = rest.indexOf(closing)
    if (end < 0) break
    if (!tag || !CONTEXT.test(tag)) unwrapped ??= rest
    if (tag === 'timestamp') at = timestampOf(rest)
    rest = rest.slice(end + closing.length).trimStart()
  }
  const [start, end] = [rest.indexOf(QUERY_START), rest.lastIndexOf(QUERY_END)]
  const isMarked = end > start && (start === 0 || (rest[start - 1] === '\n' && rest.endsWith(QUERY_END)))
  if (!isMarked) return { text: unwrapped ?? rest, at }
  const text = rest.slice(start + QUERY_START.length, end).trim()
  return { text: text || (whole.startsWith('[Image]') ? '[Image]' : ''), at }
}

/** For a query that nobody typed: its name, which only a plan's button gives. */
export function sentByClient(query: string): { name: string } | undefined {
  if (CLIENT_QUERY.test(query)) return { name: '' }
  const at = query.indexOf(BUILD_PLAN)
  return at === 0 || query[at - 1] === '\n' ? { name: query.slice(0, at).trim() } : undefined
}

/** `Monday, Mar 2, 2026, 9:05 AM (UTC+1)` */
function timestampOf(text: string): number | undefined {
  const [, date, sign = '+', hours = '0', minutes = '00'] = TIMESTAMP.exec(text) ?? []
  return date ? time(`${date} GMT${sign}${hours.padStart(2, '0')}${minutes}`) : undefined
}
