// What a thread's id and header say of it.
import { type Json, object, string } from '../../model/json.ts'

/** The thread that spawned this one, from a `session_meta` payload. */
export function parentOf(header: Json): string | undefined {
  const spawn = object(object(object(header.source).subagent).thread_spawn)
  return string(header.parent_thread_id) ?? string(spawn.parent_thread_id)
}

const HELPER_THREAD = /^(subagent|guardian_.*|memory_consolidation|thread_(title|description)|ambient_suggestion.*)$/

/** A subagent, or a thread that Codex runs for itself: a review, a compaction, its memory. */
export function isHelper(source: unknown, threadSource: unknown): boolean {
  if (HELPER_THREAD.test(string(threadSource) ?? '')) return true
  return Object.keys(object(source)).some((key) => /^(subagent|internal)$/i.test(key))
}

/** It judges requests for approval, from a copy of its parent's conversation. */
export function isGuardian({ source, thread_source }: Json): boolean {
  const { subagent, internal } = object(source)
  return [thread_source, internal, object(subagent).other].some((name) => string(name)?.startsWith('guardian'))
}

/** A schedule or another thread's agent began it. */
export function isUnprompted(threadSource: unknown): boolean {
  return threadSource === 'automation' || threadSource === 'agent_created_thread'
}

export const THREAD_ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/

/** Threads and turns have UUIDv7 ids, which begin with the time. Those of early versions do not. */
export function createdAt(id: unknown): number | undefined {
  if (typeof id !== 'string' || !/^[\da-f]{8}-[\da-f]{4}-7/.test(id)) return undefined
  return Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16)
}
