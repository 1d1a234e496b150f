import { CLIENTS } from '../../src/clients/index.ts'

/** Each client's formats by name, with their parsers loaded. */
export const FORMATS = {}
for (const client of CLIENTS) {
  FORMATS[client.name] = {}
  for (const [name, format] of Object.entries(client.formats)) {
    FORMATS[client.name][name] = { ...format, ...(await format.parser()) }
  }
}

/**
 * What a line parser makes of records: each event with its fragment. The state goes through JSON between records, as it
 * does between runs. A record may be a function of the state. The client's version is left out.
 */
export function readRecords(format, path, records) {
  const read = []
  let state = format.start(path)
  for (const each of records) {
    const record = typeof each === 'function' ? each(state) : each
    if (record)
      format.read(record, state, (fragment, event) => event.type === 'writtenBy' || read.push({ fragment, event }))
    state = JSON.parse(JSON.stringify(state))
  }
  return read
}
