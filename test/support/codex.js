// Made-up Codex records, and what the adapter makes of them.

import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { advance, noActivity } from '../../src/model/activity.ts'
import { quoted } from '../../src/system/client-database.ts'
import { FORMATS, readRecords } from './parsers.js'

export const T0 = Date.UTC(2026, 3, 13, 10)

/** A UUIDv7, as Codex would make it at that time. */
export function idAt(at) {
  const hex = at.toString(16).padStart(12, '0')
  return `${hex.slice(0, 8)}-${hex.slice(8)}-7000-8000-000000000000`
}

export const ID = idAt(T0)
export const record = (type, payload, at = T0) => ({ timestamp: new Date(at).toISOString(), type, payload })
export const header = (fields, at) => record('session_meta', { id: ID, cwd: '/code/shop', ...fields }, at)
export const event = (type, fields, at) => record('event_msg', { type, ...fields }, at)
export const response = (type, fields, at) => record('response_item', { type, ...fields }, at)
export const item = (type, fields, turn_id) => event('item_completed', { turn_id, item: { type, ...fields } })
export const call = (call_id, name, args) =>
  response('function_call', { name, arguments: JSON.stringify(args), call_id })
export const result = (call_id, output = '') => response('function_call_output', { call_id, output })

export function eventsOf(records, format = 'rollout') {
  const path = `/sessions/rollout-2026-04-13T10-00-00-${ID}.jsonl`
  return readRecords(FORMATS.codex[format], path, records).map(({ fragment, event }) => ({ ...fragment, ...event }))
}

export function valuesOf(records, type, field) {
  return eventsOf(records).flatMap((said) => (said.type === type ? [said[field]] : []))
}

export function activityOf(records) {
  const activity = noActivity()
  for (const said of eventsOf(records)) advance(activity, said, said.at)
  return activity
}

/** Adds rows to Codex's log database. Each has the table's columns, or `at` in place of `ts` and `ts_nanos`. */
export function writeLog(sandbox, rows) {
  mkdirSync(join(sandbox.home, '.codex'), { recursive: true })
  const database = new DatabaseSync(join(sandbox.home, '.codex/logs_2.sqlite'))
  const text = (value) => (value ? quoted(value) : 'null')
  const inserts = rows.map(({ at, ts = Math.floor(at / 1000), ts_nanos = (at % 1000) * 1e6, ...row }) => {
    const texts = [row.thread_id, row.process_uuid, row.feedback_log_body].map(text)
    return `insert into logs values (null, ${ts}, ${ts_nanos}, ${texts});`
  })
  database.exec(`begin;
    create table if not exists logs (id integer primary key, ts, ts_nanos, thread_id, process_uuid, feedback_log_body);
    ${inserts.join('\n')} commit`)
  database.close()
}
