// What perch's plugin for OpenCode reports.
import { string } from '../../model/json.ts'
import type { HookParser } from '../client.ts'
import { readPluginEvent } from '../shared/plugin.ts'
import { failureIn, outcomeOf } from './messages.ts'
import { typedIn, unquoted } from './typed.ts'

export const readHook: HookParser = (payload, context) => {
  const text = string(payload.text) ?? ''
  // The plugin sees a prompt with its wrappers. What was typed in such a one is left to the records.
  const isWrapped =
    payload.event === 'started' &&
    typedIn({ root: context.root, directory: string(payload.cwd) }, unquoted(text)) !== text
  return readPluginEvent(
    isWrapped ? { ...payload, text: '' } : payload,
    context,
    outcomeOf(payload) ?? 'interrupted',
    failureIn(payload),
  )
}
