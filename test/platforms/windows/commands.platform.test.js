import { existsSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { call, reply, result, typed } from '../../support/claude.js'
import { CLI, createWindows, NODE } from '../support/wine.js'

const windows = createWindows({ cleanUp: afterAll })
const CWD = "C:\\Code\\Bob's & 100% ^ café 店"
const PROMPT = 'Mend the "walrus" & its %PATH% ^ naïve 海象'
const ids = (...args) => windows.json('find', ...args).map(({ id }) => id)

function addSession(id, cwd, ...rows) {
  const text = rows.map((row) => `${JSON.stringify({ ...row, sessionId: id, cwd })}\r\n`).join('')
  windows.write(`.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, '-')}/${id}.jsonl`, text)
}

test('perch starts on Windows Node, in a profile of its own', () => {
  const { stdout } = windows.exec([
    NODE,
    '-p',
    'JSON.stringify([process.platform, os.homedir(), fs.existsSync("Z:/")])',
  ])
  expect(JSON.parse(stdout)).toEqual(['win32', windows.home, false])
  expect(windows.json('status')).toMatchObject({ sessions: [], warnings: [] })
  expect(windows.read(`${windows.data}\\perch.db`)).toMatch(/^SQLite/)
})

test('a transcript with CRLF and awkward words is indexed, found and shown', () => {
  const write = call('c1', 'Write', { file_path: `${CWD}\\src\\basket.ts`, content: 'a\r\nb\r\n' })
  addSession('awkward', CWD, typed(PROMPT), write, result('c1', 'ok'), reply('Done'))
  addSession('other', 'C:\\Code\\other', typed('Feed the walrus'))
  windows.write(`${CWD}\\src\\basket.ts`, 'a\r\nb\r\n')
  expect(windows.run('index')).toMatchObject({ status: 0, stderr: '' })
  expect(ids('naïve', '海象')).toEqual(['awkward'])
  expect(windows.json('show', 'awkward')).toMatchObject({
    cwd: CWD,
    project: "Bob's & 100% ^ café 店",
    resume: expect.stringContaining("'C:\\Code\\Bob''s & 100% ^ café 店'"),
  })
  expect(windows.run('show', 'awkward', '--full').stdout).toContain(PROMPT)
})

test.each([
  ['as it is', CWD],
  ['in another case', CWD.toLowerCase()],
  ['with slashes', `${CWD.replaceAll('\\', '/')}/`],
  ['as a long path', `\\\\?\\${CWD}`],
])('a folder is found when it is named %s', (_, folder) => {
  expect(ids('walrus', '--project', folder)).toEqual(['awkward'])
})

test('a file is found by a path from the current folder', () => {
  const { stdout } = windows.runWith({ cwd: CWD }, 'find', '--json', '--file', '.\\SRC\\basket.ts')
  expect(JSON.parse(stdout)).toMatchObject([{ id: 'awkward' }])
})

test('hooks are installed in settings with CRLF, and uninstalling gives them back byte for byte', () => {
  const original = '\ufeff{\r\n  "model": "é"\r\n}\r\n'
  const settings = windows.write('.claude/settings.json', original)
  windows.write('.codex/config.toml', '')
  expect(windows.run('hooks', 'install', 'claude', 'codex')).toMatchObject({ status: 0 })
  expect(windows.read(settings)).toContain('perch-hook')
  expect(windows.read(settings)).not.toMatch(/[^\r]\n/)
  expect(windows.read('.codex/hooks.json')).toContain('perch-hook.ps1')
  expect(existsSync(windows.local(`${windows.data}\\perch-hook.ps1`))).toBe(true)
  expect(windows.run('hooks', 'uninstall')).toMatchObject({ status: 0 })
  expect(windows.read(settings)).toBe(original)
  expect(existsSync(windows.local('.codex/hooks.json'))).toBe(false)
})

// Wine has no PowerShell to run the installed script with.
test('`perch hook` takes a payload through cmd', () => {
  const payload = { session_id: 'hooked', cwd: CWD, hook_event_name: 'UserPromptSubmit', prompt: PROMPT }
  windows.write('C:\\my payload.json', `${JSON.stringify(payload)}\r\n`)
  const script = windows.write('C:\\hook.cmd', `@"${NODE}" "${CLI}" hook < "C:\\my payload.json"\r\n`)
  expect(windows.exec(['cmd', '/c', script])).toEqual({ status: 0, stdout: '', stderr: '' })
  expect(windows.json('status').sessions).toMatchObject([{ id: 'hooked', state: 'working', cwd: CWD }])
})
