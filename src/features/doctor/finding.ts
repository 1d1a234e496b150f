export interface Finding {
  /** A `problem` means that something is missing from perch's answers. */
  level: 'problem' | 'note'
  says: string
  advice: string
  paths: string[]
}

/** A system error's message without the call and the path, which a finding gives apart. */
export function causeOf(message: string): string {
  return message.replace(/, \w+ '.*'$/s, '')
}
