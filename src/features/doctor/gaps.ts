// When a client renames a field, text is lost with no unknown record to show for it. It shows as a run of the latest
// sessions that all lack something that they should have. One such session may be chance.

import { WRITING_TOOL } from '../../clients/diagnostics.ts'
import { entriesBackwards } from '../../engine/store/chunks.ts'
import type { Store } from '../../engine/store/store.ts'
import type { FragmentSummary } from '../../model/fragment.ts'
import { memoize } from '../../model/memoize.ts'
import { type Sniffed, sniff } from './sniff.ts'
import { latestTranscripts, type Transcript } from './source-reports.ts'

export interface Gap {
  lacks: string
  /** How many of the latest sessions lack it. */
  sessions: number
  paths: string[]
  /** The shapes of the records in the latest one's file. */
  shapes: string[]
}

interface Sample {
  path: string
  summary: FragmentSummary
  /** The kinds of entry that it has with some text. */
  kinds: Set<string>
  raw: Sniffed
}

const SAMPLED = 30
const RUN = 3

/** For each thing: whether a session should have it, and whether it does. */
const CHECKS: Record<string, (sample: Sample) => [shouldHave: boolean, has: boolean]> = {
  prompts: ({ summary, kinds }) => [kinds.has('reply') && !summary.unprompted, kinds.has('prompt')],
  replies({ summary: { activity }, kinds, raw }) {
    const wasAnswered = raw.hasReplies === true && activity.turn === null
    return [wasAnswered || (activity.turn === 'completed' && raw.hasReplies !== false), kinds.has('reply')]
  },
  'tool calls': ({ summary: { activity }, raw }) => [
    raw.hasResults && activity.turn === 'completed',
    activity.recentTools.some(({ name }) => name !== '' && name !== 'tool'),
  ],
  'written files': ({ summary: { activity }, kinds }) => [
    activity.recentTools.some(({ name, failed }) => !failed && WRITING_TOOL.test(name)),
    kinds.has('file'),
  ],
}

export function gapsOf(store: Store, client: string): Gap[] {
  // Memoized, since all the sessions in a database have the same file.
  const sniffOnce = memoize(sniff, SAMPLED)
  const samples = latestTranscripts(store, client, SAMPLED).map((each) => sampleOf(store, each, sniffOnce(each.path)))
  return Object.entries(CHECKS).flatMap(([lacks, check]) => {
    const expected = samples.filter((sample) => check(sample)[0])
    const firstWhole = expected.findIndex((sample) => check(sample)[1])
    const run = firstWhole < 0 ? expected : expected.slice(0, firstWhole)
    if (run.length < (firstWhole < 0 ? RUN - 1 : RUN)) return []
    const paths = [...new Set(run.map(({ path }) => path))]
    return { lacks, sessions: run.length, paths, shapes: run[0]?.raw.shapes ?? [] }
  })
}

function sampleOf(store: Store, { key, path, summary }: Transcript, raw: Sniffed): Sample {
  const kinds = new Set<string>()
  for (const [kind, , text] of entriesBackwards(store, key)) if (text) kinds.add(kind)
  return { path, summary, kinds, raw }
}
