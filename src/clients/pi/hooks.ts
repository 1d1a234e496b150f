// What perch's extension for pi reports.
import { string } from '../../model/json.ts'
import type { HookParser } from '../client.ts'
import { readPluginEvent } from '../shared/plugin.ts'
import { failureIn, outcomeOf } from './transcript.ts'
import { typedIn } from './typed.ts'

export const readHook: HookParser = (payload, context) => {
  // The files named on the command line are in a prompt before the extension sees it.
  const text = payload.event === 'started' ? typedIn(string(payload.text) ?? '') : payload.text
  return readPluginEvent({ ...payload, text }, context, outcomeOf(payload.stopReason), failureIn(payload))
}
