export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim()
}

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what is being removed
const ESCAPE_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)/g
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above

/** Text that can do nothing to a terminal: no escape sequences, and no controls but line feeds and tabs. */
export function inert(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(CONTROL, '')
}

export function inertLine(text: string): string {
  return inert(text.replace(/[\t\r\n]+/g, ' '))
}

const spelled = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

/** JSON leaves these raw, and a terminal would act on them. */
export function inertJson(json: string): string {
  return json.replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, spelled)
}

/** For a reader whose encoding is not known. */
export function asciiJson(json: string): string {
  return json.replace(/[\x7f-\uffff]/g, spelled)
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}
