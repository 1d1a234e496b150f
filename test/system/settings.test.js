import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { wiredEvents, withEntries, withoutEntries } from '../../src/system/settings/hook-entries.ts'
import { hookCommand } from '../../src/system/spool/command.ts'

const commandIn = (home) => hookCommand({ home, platform: process.platform, variables: {} }, 'claude')
const EVENTS = ['Stop', 'PreToolUse', 'SessionEnd']
const entriesOf = (entry, events = EVENTS) => Object.fromEntries(events.map((event) => [event, entry]))
const nested = (command) => ({ hooks: [{ type: 'command', command }] })
const OURS = nested(commandIn('/home/a'))

function parsed(text) {
  const errors = []
  const value = parse(text.replace('\ufeff', ''), errors, { allowTrailingComma: true })
  expect(errors).toEqual([])
  return value
}

const foreign = fc.constantFrom(nested('say done'), { matcher: '*', hooks: [] }, { command: 'perch status // ]' })
const settings = fc.record(
  {
    version: fc.constant(1),
    hooks: fc.dictionary(fc.constantFrom(...EVENTS, 'Other'), fc.array(foreign, { maxLength: 2 })),
    env: fc.dictionary(fc.constantFrom('hooks', 'é', ''), fc.jsonValue({ maxDepth: 1, stringUnit: 'grapheme' })),
  },
  { requiredKeys: [] },
)

/** JSON with any white space, comments and trailing commas between its tokens. */
function scattered(value, gaps, commas) {
  const gap = () => gaps.next().value
  if (typeof value !== 'object' || value === null) return gap() + JSON.stringify(value) + gap()
  const isList = Array.isArray(value)
  const label = (key) => (isList ? '' : `${gap()}${JSON.stringify(key)}${gap()}:`)
  const items = Object.entries(value).map(([key, item]) => label(key) + scattered(item, gaps, commas))
  const end = items.length > 0 && commas.next().value ? ',' : ''
  return `${gap()}${isList ? '[' : '{'}${items.join(',')}${end}${gap()}${isList ? ']' : '}'}${gap()}`
}

const gaps = fc.infiniteStream(
  fc.constantFrom('', '', '', ' ', '\n', '\n\t', '  \n\n  ', ' // a, "b" ] \n', '/* },\n */', '/**/'),
)
const tidy = fc.tuple(settings, fc.constantFrom(0, 2, 4, '\t'), fc.constantFrom('', '\n'))
const strictFiles = tidy.map(([value, indent, end]) => JSON.stringify(value, null, indent) + end)
const looseFiles = fc.tuple(settings, gaps, fc.infiniteStream(fc.boolean())).map((parts) => scattered(...parts))
const files = fc
  .tuple(fc.oneof(strictFiles, looseFiles), fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\ufeff'))
  .map(([text, newline, bom]) => bom + text.replaceAll('\n', newline))
const shapes = fc.constantFrom([OURS, {}], [{ command: commandIn('/home/a') }, { version: 1 }])
const check = (...args) => fc.assert(fc.property(...args), { seed: Number(process.env.PERCH_SEEDS ?? 1), numRuns: 600 })

test('install only appends, a second changes nothing, and uninstall gives back every byte', () => {
  check(files, shapes, (text, [entry, defaults]) => {
    const installed = withEntries(text, entriesOf(entry), defaults)
    const before = parsed(text)
    const lists = Object.fromEntries(EVENTS.map((event) => [event, [...(before.hooks?.[event] ?? []), entry]]))
    expect(parsed(installed)).toEqual({ ...defaults, ...before, hooks: { ...before.hooks, ...lists } })
    if (text.includes('\r\n')) expect(installed).not.toMatch(/[^\r]\n/)
    expect(withEntries(installed, entriesOf(entry), defaults, { text })).toBe(installed)
    expect(withoutEntries(installed, defaults, { text })).toBe(text)
  })
})

test('plain JSON stays plain', () => {
  check(strictFiles, (text) => {
    expect(JSON.parse(withEntries(text, entriesOf(OURS), {})).hooks.Stop.at(-1)).toEqual(OURS)
  })
})

test('an upgrade to other events and another command still uninstalls to the original', () => {
  check(
    files,
    fc.subarray([...EVENTS, 'Other'], { minLength: 1 }),
    fc.constantFrom('/home/a', '/home/b'),
    (text, events, home) => {
      const upgraded = withEntries(
        withEntries(text, entriesOf(OURS), {}),
        entriesOf(nested(commandIn(home)), events),
        {},
        { text },
      )
      expect(wiredEvents(upgraded).sort()).toEqual([...events].sort())
      expect(withoutEntries(upgraded, {}, { text })).toBe(text)
    },
  )
})

test('what the user added meanwhile stays, however the file was rewritten', () => {
  check(files, gaps, fc.infiniteStream(fc.boolean()), (text, gaps, commas) => {
    const [edited, expected] = [parsed(withEntries(text, entriesOf(OURS), {})), parsed(text)]
    edited.hooks.Stop.push(nested('mine'))
    edited.hooks.PreToolUse.at(-1).hooks.push({ command: 'beside' })
    const rewritten = scattered({ ...edited, model: 'opus' }, gaps, commas)
    const { hooks, model, env } = parsed(withoutEntries(rewritten, {}, { text }))
    expect({ model, env }).toEqual({ model: 'opus', env: JSON.parse(JSON.stringify({ ...expected })).env })
    expect(hooks.Stop).toEqual([...(expected.hooks?.Stop ?? []), nested('mine')])
    expect(hooks.PreToolUse).toEqual([...(expected.hooks?.PreToolUse ?? []), { hooks: [{ command: 'beside' }] }])
    expect(hooks.SessionEnd ?? []).toEqual(expected.hooks?.SessionEnd ?? [])
  })
})

test('an edit elsewhere in the file keeps its exact bytes', () => {
  const text = '{\n  "model": "opus" // the big one\n}\n'
  const edit = (text) => text.replace('"model": "opus"', '"theme":  "dark",\n  "model": "haiku"')
  expect(withoutEntries(edit(withEntries(text, entriesOf(OURS), {})), {}, { text })).toBe(edit(text))
})

test.each([undefined, '', '\n', '\ufeff', '{}', '{ }\n', '{"hooks":{"Stop":[ ]}}'])(
  '%j comes back as it was',
  (text) => {
    const installed = withEntries(text, entriesOf(OURS), { version: 1 })
    expect(wiredEvents(installed)).toEqual(EVENTS)
    expect(withoutEntries(installed, { version: 1 }, { text })).toBe(text)
  },
)

test('with the backup lost, uninstall still removes the entries, and never the file', () => {
  expect(withoutEntries(withEntries('{"a":1}', entriesOf(OURS), {}), {})).toBe('{"a":1}')
  expect(withoutEntries(withEntries(undefined, entriesOf(OURS), {}), {})).toBe('{}\n')
})

test('a key that the client requires stays for hooks that the user added meanwhile', () => {
  const edited = parsed(withEntries('{}', entriesOf(OURS), { version: 1 }))
  edited.hooks.Stop.push(nested('mine'))
  const left = withoutEntries(JSON.stringify(edited), { version: 1 }, { text: '{}' })
  expect(parsed(left)).toEqual({ version: 1, hooks: { Stop: [nested('mine')] } })
})
