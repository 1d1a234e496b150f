import type { Message } from '../../../../../model/session.ts'

/** Works a value out once for each message, and again when `inputOf` gives another. It is forgotten with the message. */
export function perMessage<Value>(
  workOut: (message: Message) => Value,
  inputOf?: (message: Message) => unknown,
): (message: Message) => Value {
  const values = new WeakMap<Message, { value: Value; input: unknown }>()
  return (message) => {
    const [known, input] = [values.get(message), inputOf?.(message)]
    if (known && known.input === input) return known.value
    const value = workOut(message)
    values.set(message, { value, input })
    return value
  }
}
