// Older versions give a subagent a file like a session's, with its parent's id and no mark. So does a session that
// goes on after `/compress`, but its earlier file is not written again.
import { basename, dirname } from 'node:path'
import { time } from '../../model/json.ts'
import { lister, readEnd } from '../../system/files.ts'
import type { JsonDocument } from '../../system/json-file.ts'
import { ownText } from '../shared/gemini-typed.ts'
import { headerOf, shortId } from './sources.ts'

const HEAD_BYTES = 2048
const LAST_WARNING = 'You have one final chance to complete the task'
/** How the built-in subagents are given their tasks, in raw JSON. */
export const BUILT_IN_TASK =
  /"Your task is to (?:do a deep investigation of the codebase|answer the following question about Gemini CLI:)/

/** It was asked one thing: by that wording, or while an earlier file of the same session was still in use. */
export function isUnmarkedSubagent(path: string, { fields, each }: JsonDocument): boolean {
  const [startedAt, short] = [time(fields.startTime), shortId(basename(path))]
  if (fields.kind || !startedAt || !short) return false
  const hasParent = lister()(dirname(path)).some((other) => {
    if (!other.name.endsWith(`${short}.json`)) return false
    const field = headerOf(other.path)
    const [from = startedAt, until = 0] = [time(field('startTime')), time(field('lastUpdated'))]
    return field('sessionId') === fields.sessionId && from < startedAt && until > startedAt
  })
  if (!hasParent && !BUILT_IN_TASK.test(readEnd(path, 'head', HEAD_BYTES))) return false
  let asked = 0
  each(({ type, content }) => {
    const text = type === 'user' ? ownText(content) : ''
    if (text && !text.startsWith('[Function ') && !text.includes(LAST_WARNING)) asked++
  })
  return asked === 1
}
