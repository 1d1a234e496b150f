// Windows's answers, made up. test/platforms/windows has those of Wine.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { ProbeFailed } from '../../src/model/errors.ts'
import { windowsTable } from '../../src/system/processes/windows.ts'
import { splitCommandLine } from '../../src/system/windows/command-line.ts'
import { parametersAt } from '../../src/system/windows/parameters.ts'
import { parseProcesses } from '../../src/system/windows/process-list.ts'

const SEED = { seed: 17, numRuns: 300 }

describe('a command line', () => {
  // The first six are the examples of Microsoft's "Parsing C command-line arguments".
  test.each([
    ['"a b c" d e', ['a b c', 'd', 'e']],
    [String.raw`"ab\"c" "\\" d`, ['ab"c', '\\', 'd']],
    [String.raw`a\\\b d"e f"g h`, [String.raw`a\\\b`, 'de fg', 'h']],
    [String.raw`a\\\"b c d`, [String.raw`a\"b`, 'c', 'd']],
    [String.raw`a\\\\"b c" d e`, [String.raw`a\\b c`, 'd', 'e']],
    ['a"b"" c d', ['ab" c d']],
    ['"" \t "open', ['', 'open']],
  ])('%s', (line, words) => expect(splitCommandLine(`x ${line}`).slice(1)).toEqual(words))

  test("has no escapes in the program's name", () => {
    expect(splitCommandLine('"C:\\Program Files\\"node.exe  a')).toEqual(['C:\\Program Files\\node.exe', 'a'])
    expect(splitCommandLine('')).toEqual([])
  })

  test('gives back the words that were quoted into it', () => {
    const quote = (word) => `"${word.replace(/(\\*)("|$)/g, (_, slashes, end) => slashes + slashes + (end && '\\"'))}"`
    const word = fc.string({ unit: fc.constantFrom(...'a \t"\\é&%^\n') })
    fc.assert(
      fc.property(fc.array(word), (words) => {
        expect(splitCommandLine(['x', ...words.map(quote)].join(' '))).toEqual(['x', ...words])
      }),
      SEED,
    )
  })
})

describe('the list of processes', () => {
  const BASE = 0x1_0000_0000n
  function listOf(rows) {
    const buffer = Buffer.alloc(512 * rows.length)
    for (const [index, { pid, name, threads = 1 }] of rows.entries()) {
      const row = buffer.subarray(512 * index)
      row.writeUInt32LE(index < rows.length - 1 ? 512 : 0)
      row.writeUInt32LE(threads, 4)
      row.writeBigUInt64LE(77n, 32)
      row.writeUInt16LE(row.write(name, 256, 'utf16le'), 56)
      row.writeBigUInt64LE(name ? BASE + BigInt(512 * index + 256) : 0n, 64)
      row.writeUInt32LE(pid, 80)
      row.writeUInt32LE(4, 88)
    }
    return buffer
  }

  test('has one spelling of each name, and neither the idle process nor one that has ended', () => {
    const list = listOf([
      { pid: 0, name: '' },
      { pid: 8, name: 'Node.EXE' },
      { pid: 12, name: 'claude.exe', threads: 0 },
    ])
    expect(parseProcesses(list, BASE)).toEqual([{ pid: 8, parent: 4, name: 'node', created: 77n }])
  })

  test('is a failed probe when it is cut off or points elsewhere', () => {
    const list = listOf([8, 12].map((pid) => ({ pid, name: 'a.exe' })))
    expect(() => parseProcesses(list, BASE * 2n)).toThrow(ProbeFailed)
    fc.assert(
      fc.property(fc.nat(512 + 256), (bytes) => {
        expect(() => parseProcesses(list.subarray(0, bytes), BASE)).toThrow(ProbeFailed)
      }),
      SEED,
    )
  })

  test.runIf(process.platform !== 'win32')('is a failed probe where the library is not installed', () => {
    expect(() => windowsTable().process(4)).toThrow(ProbeFailed)
  })
})

describe("a process's parameters", () => {
  const reader = (memory) => (address, bytes) =>
    address + BigInt(bytes) <= memory.length ? memory.subarray(Number(address), Number(address) + bytes) : undefined

  test('are read from a 32-bit process', () => {
    const memory = Buffer.alloc(0x1000)
    const block = memory.subarray(0x100)
    memory.writeUInt32LE(0x100, 0x10)
    block.writeInt32LE(-1, 0x10)
    block.writeUInt16LE(memory.write('D:\\', 0x800, 'utf16le'), 0x24)
    block.writeUInt32LE(0x800, 0x28)
    block.writeUInt32LE(memory.write('=D:=D:\\\0A=é\0\0old', 0x900, 'utf16le'), 0x290)
    block.writeUInt32LE(0x900, 0x48)
    const { hasConsole, folder, variables } = parametersAt(reader(memory), 0n, 4)
    expect([hasConsole, folder(), variables()]).toEqual([false, 'D:\\', ['=D:=D:\\', 'A=é']])
  })

  test('give no folder and no variables from memory of another shape', () => {
    const words = fc.array(fc.nat(0x400), { minLength: 0x100, maxLength: 0x100 })
    fc.assert(
      fc.property(words, fc.constantFrom(4, 8), (values, width) => {
        const memory = Buffer.from(new BigUint64Array(values.map(BigInt)).buffer)
        const parameters = parametersAt(reader(memory), 0n, width)
        expect(parameters?.folder()).toBeUndefined()
        expect(parameters?.variables()?.filter((entry) => /^\w+=/.test(entry)) ?? []).toEqual([])
      }),
      { ...SEED, numRuns: 100 },
    )
  })
})

/** Each is `{ line, parent, at, isGui, isElevated, user, variables }`. Its pid is its place, from 1, and `at` is in seconds. */
function tableOf(...processes) {
  const rows = processes.map(({ line, parent, at }, index) => ({
    pid: index + 1,
    parent: parent ?? index,
    name: line.split(' ')[0],
    created: 116_444_736_000_000_000n + BigInt(at ?? index * 10) * 10_000_000n,
  }))
  const of = ({ pid }) => processes[pid - 1]
  return windowsTable({
    listProcesses: () => rows,
    ownUser: () => 'me',
    ownerOf: (row) => of(row).user ?? 'me',
    commandLineOf: (row) => of(row).line,
    fromParameters: (row, use) =>
      of(row).isElevated ? undefined : use({ hasConsole: !of(row).isGui, variables: () => of(row).variables }),
  })
}

describe('the table', () => {
  test("takes no younger process for a parent, and gives the start of another user's without listing it", () => {
    const table = tableOf({ line: 'svchost', at: 50, user: 'system' }, { line: 'node', at: 20 })
    expect(table.process(1).startedAt).toBe(50_000)
    expect(table.processes()).toMatchObject([{ pid: 2, parent: 0 }])
    expect([table.process(3), table.commandLine(3), table.workingFolder(3)]).toEqual([undefined, [], null])
  })

  test("finds variables in any case, and takes the home folder from Windows's own", () => {
    const table = tableOf({ line: 'node', variables: ['HOME=/c/other', 'Path=a=b', 'USERPROFILE=C:\\me'] })
    expect(table.variables(1, ['HOME', 'PATH', 'PAT'])).toEqual({ HOME: 'C:\\me', PATH: 'a=b' })
  })

  const gui = (line) => ({ line, isGui: true })
  const given = (line) => [
    { line: 'openconsole --headless --signal 0x1', at: 9 },
    { line, parent: 1, at: 10 },
  ]
  test.each([
    ['in a tab of Windows Terminal', 3, [gui('windowsterminal'), ...given('pwsh'), 'cmd /c claude.cmd', 'node']],
    ['as the program of a tab', 3, [gui('windowsterminal'), ...given('claude')]],
    ["in another client's own terminal", 3, ['cmd', ...given('pwsh -c claude'), 'claude']],
    ['from a shortcut', 2, [gui('explorer'), 'claude']],
    ['over SSH', 2, [gui('conhost --headless'), 'cmd /c claude', 'claude']],
    ['under two shells', 1, ['cmd /q /k x.cmd /c', 'powershell -NoLogo', 'claude']],
    ['under PowerShell with settings', 1, ['powershell -ExecutionPolicy Bypass', 'claude']],
    ['under PowerShell that stays', 1, ['powershell -NoExit -Command x', 'claude']],
    ['elevated', 2, [gui('explorer'), { line: 'cmd', isElevated: true }, { line: 'codex', isElevated: true }]],
    ["under Git Bash's run of a wrapper", 1, ['sh /c/npm/codex', 'node']],
    ['by an editor that has a terminal too', null, [gui('code'), ...given('pwsh'), { line: 'codex', parent: 1 }]],
    ['by an editor, through a shell', null, [gui('explorer'), gui('code'), 'cmd /d /s /c codex', 'codex']],
    ['by an elevated editor', null, [gui('explorer'), { line: 'code', isElevated: true }, 'codex']],
    ['by an editor that a terminal started', null, ['pwsh', gui('zed'), 'codex']],
    ['by a script', null, ['powershell -NoProfile -File x.ps1', 'bash -lc claude', 'pwsh x.ps1', 'claude']],
    ['detached', null, ['cmd', 'codex', gui('codex app-server')]],
  ])('tells the terminal of a client that was started %s', (_, first, line) => {
    const table = tableOf(...line.map((each) => (each.line ? each : { line: each })))
    expect(table.process(line.length).tty).toBe(first && `console ${first}`)
  })
})
