import { expect, test } from 'vitest'
import { createWindows, NODE } from '../support/wine.js'

test('perch starts on Windows Node, in a profile of its own', () => {
  const windows = createWindows()
  const { stdout } = windows.exec([
    NODE,
    '-p',
    'JSON.stringify([process.platform, os.homedir(), fs.existsSync("Z:/")])',
  ])
  expect(JSON.parse(stdout)).toEqual(['win32', windows.home, false])
  expect(windows.json('status')).toMatchObject({ sessions: [], warnings: [] })
  expect(windows.read(`${windows.data}\\perch.db`)).toMatch(/^SQLite/)
})
