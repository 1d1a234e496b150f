// Whose words a message is. Only a reply, and a step that the user did not type, is ever the agent's.
import type { Subkind } from './events.ts'
import type { Message } from './session.ts'

export interface Speaker {
  side: 'user' | 'agent' | 'other'
  label: string
}

type Said = Pick<Message, 'kind' | 'subkind' | 'subagent'>

const OF_USER: Partial<Record<Subkind, string>> = {
  choice: 'You chose',
  approvedPlan: 'You approved the plan',
  memory: 'You added to memory',
  typed: 'You',
}
const OF_AGENT: Partial<Record<Subkind, string>> = { question: ' asked', plan: ' proposed a plan' }

/** `agent` is what the surface calls the session's client. */
export function speakerOf({ kind, subkind, subagent }: Said, agent: string): Speaker {
  const ofUser = subkind && OF_USER[subkind]
  if (ofUser) return { side: 'user', label: ofUser }
  if (kind === 'prompt' && !subagent) return { side: 'user', label: 'You' }
  if (kind === 'prompt' || subkind === 'sent')
    return { side: 'other', label: subagent ? 'To a subagent' : 'Sent to the agent' }
  if (kind === 'note') return { side: 'other', label: subkind === 'refusal' ? 'Reason for refusing' : 'Note' }
  return { side: 'agent', label: (subagent ? 'Subagent' : agent) + ((subkind && OF_AGENT[subkind]) ?? '') }
}

/** A command or an edit, as against something that was said. */
export const isStep = ({ kind }: Pick<Message, 'kind'>): boolean => kind === 'command' || kind === 'file'

/** Whether a view of the prompts and replies alone needs it: without it, a question has no answer or a reply no cause. */
export function isDialogue(message: Said): boolean {
  return !message.subagent && !isStep(message)
}
