// Adds stand-ins for osascript, open, lsappinfo and ioreg to the folder of `pretendMac`.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { quotePosix } from '../../../src/model/shell.ts'
import { PROGRAMS } from '../../support/mac-desktop.js'

/** Gives a function that reads the desktop as it is now. test/support/mac-desktop.js says what that holds. */
export function pretendDesktop(folder, desktop) {
  const file = join(folder, 'desktop.json')
  writeFileSync(file, JSON.stringify(desktop))
  for (const name of Object.keys(PROGRAMS)) {
    const words = [process.execPath, fileURLToPath(new URL('macos/desktop.js', import.meta.url)), file, name]
    writeFileSync(join(folder, name), `#!/bin/sh\nexec ${words.map(quotePosix).join(' ')} "$@"\n`, { mode: 0o755 })
  }
  return () => JSON.parse(readFileSync(file, 'utf8'))
}
