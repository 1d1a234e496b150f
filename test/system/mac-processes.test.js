import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitArguments } from '../../src/system/processes/mac/arguments.ts'
import { boundaryOf, endOfArguments, isInDoubt, variablesIn } from '../../src/system/processes/mac/environment.ts'
import { parseOpenFiles } from '../../src/system/processes/mac/lsof.ts'
import { parseRows, unescaped } from '../../src/system/processes/mac/ps.ts'
import { createSandbox } from '../support/perch.js'

const row = (start, program, line = program) => `${start} ${program.padEnd(512)} ${line}\n`

test("ps's rows give whole names, terminals and starts", () => {
  const claude = '/Users/a/Library/Application Support/claude'
  const listing = [
    row('                                                            ', '_'.repeat(512), ''),
    row('    1     0     0 Ss   Thu Jan  1 00:00:05 2026     ??      ', '/sbin/launchd'),
    row('  501     1   501 S+   Thu Dec 31 13:18:12 2026     ttys003 ', claude, `${claude} -c A=b`),
    row('  502   501   501 Z+   Thu Dec 31 13:18:12 2026     ttys003 ', '<defunct>'),
    row('99999     1    -2 ?Es  Thu Dec 31 13:18:12 2026     ??      ', '(Code Helper)'),
  ]
  expect(parseRows(listing.join(''))).toMatchObject([
    { info: { pid: 1, name: 'launchd', tty: null, startedAt: Date.UTC(2026, 0, 1, 0, 0, 5) }, rest: '' },
    { info: { pid: 501, parent: 1, name: 'claude', tty: '/dev/ttys003' }, program: claude, rest: ' -c A=b' },
    { isZombie: true },
    { info: { name: 'Code Helper' }, uid: -2, program: '' },
  ])
})

test("ps's spelling of any text that is not ASCII is undone", () => {
  const spelled = (byte) => {
    if (byte < 0x80) return String.fromCharCode(byte)
    if (byte === 0xa0) return '\\240'
    return byte < 0xa0 ? `M^${String.fromCharCode(byte - 0x40)}` : `M-${String.fromCharCode(byte - 0x80)}`
  }
  const text = fc.string({ unit: 'grapheme' }).filter((each) => !/M[-^]|\\\d|\ufffd/.test(each))
  const holds = (each) => expect(unescaped([...Buffer.from(each)].map(spelled).join(''))).toBe(each)
  fc.assert(
    fc.property(text, (each) => void holds(each)),
    { seed: 17, numRuns: 200 },
  )
  expect(unescaped('cafM-CM-) ARM-v8 LLM-AM-B a\\012b')).toBe('café ARM-v8 LLM-AM-B a\nb')
})

test("lsof's fields give the folder and the files, and no socket or error", () => {
  const listing =
    'p7\nfcwd\nn/a b/caf\\xc3\\xa9\nftxt\nn/bin/x\nf3\nn->0x1\nf4\nn/a\\\\n\np8\nfcwd\nncwd|rtd info error: x\n'
  expect([...parseOpenFiles(listing)]).toEqual([
    [7, { cwd: '/a b/café', paths: ['/a\\n'] }],
    [8, { cwd: null, paths: [] }],
  ])
})

test('words are joined where they name a file, and nowhere else', () => {
  const { home, write } = createSandbox()
  const script = write('Application Support/my cli.js', '')
  for (const name of ['my project', 'a --yolo']) mkdirSync(join(home, name))
  const split = (args) => splitArguments(args.map((arg) => ` ${arg}`).join(''), () => [home])
  for (const args of [
    ['--no-warnings', script, '-C', 'my project', 'exec'],
    ['--cd=my project', '-Cmy project', '--tools', '', '--add-dir', 'my project', 'a --yolo'],
  ])
    expect(split(args)).toEqual(args)
  expect(split(['-C', '/no such/..', 'fix it'])).toEqual(['-C', '/no', 'such/..', 'fix', 'it'])
  expect(splitArguments('   ', () => [])).toEqual([])
})

test('without asking again, no argument passes for a variable, and only a last `NAME=value` of them is lost', () => {
  const word = fc.constantFrom('fix', '-c', 'model=o3', 'HOME=/x', 'PATH=/x', 'CODEX_HOME=/x', 'TERM=dumb', '--yolo')
  const entries = ['TERM=xterm', 'HOME=/Users/a b', 'PATH=/bin', 'USER=a', 'SHELL=/bin/zsh', 'OTHER=a -b']
  const environment = fc.oneof(fc.constant([]), fc.shuffledSubarray(entries, { minLength: entries.length }))
  const holds = (args, variables) => {
    const [line, rest] = [args, variables].map((words) => words.map((each) => ` ${each}`).join(''))
    const boundary = boundaryOf(line + rest)
    expect(boundary.from).toBeLessThanOrEqual(line.length)
    expect(boundary.to).toBeGreaterThanOrEqual(line.length)
    const isSet = (entry) => entry === 'OTHER=a -b'
    const end = endOfArguments(line + rest, boundary, isSet) ?? line.length
    expect(end).toBeLessThanOrEqual(line.length)
    expect(line.slice(end)).toMatch(/^(?: CODEX_HOME=\/x)?$/)
    expect(isInDoubt(line + rest, boundary, ['CODEX_HOME'], isSet)).toBe(args.includes('CODEX_HOME=/x'))
  }
  fc.assert(fc.property(fc.array(word, { maxLength: 4 }), environment, holds), { seed: 17, numRuns: 1000 })
})

test('a value keeps its spaces, and one that is in doubt gives no answer', () => {
  const { home } = createSandbox()
  mkdirSync(join(home, 'a b=c'))
  expect(variablesIn(' HOME=/Users/a b TERM=xterm', ['HOME', 'TMUX'])).toEqual({ HOME: '/Users/a b' })
  expect(variablesIn(` HOME=${home}/a b=c TERM=xterm`, ['HOME'])).toEqual({ HOME: `${home}/a b=c` })
  expect(variablesIn(' HOME=/a SCRIPT=env ROOT=/b run ROOT=/c', ['HOME', 'ROOT'])).toEqual({})
})
