import { messageOf } from './errors.ts'

/** For a fault that is met at every look: tells each error's message, unless it is the same as the last. */
export function logOnce(tell: (message: string) => void): (error: unknown) => void {
  let last: string | undefined
  return (error) => {
    if (messageOf(error) !== last) tell(messageOf(error))
    last = messageOf(error)
  }
}
