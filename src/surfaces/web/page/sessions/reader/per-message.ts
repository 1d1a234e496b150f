import type { Message } from '../../../../../model/session.ts'

/** Works a value out once for each message, and forgets it with the message. */
export function perMessage<Value>(workOut: (message: Message) => Value): (message: Message) => Value {
  const values = new WeakMap<Message, Value>()
  return (message) => {
    const value = values.get(message) ?? workOut(message)
    values.set(message, value)
    return value
  }
}
