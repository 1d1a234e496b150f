// desktop.js FILE PROGRAM ARGS: one of test/support/mac-desktop.js's programs, on the desktop that is kept in FILE.
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { runOnMac } from '../../../support/mac-desktop.js'

const [file, ...argv] = process.argv.slice(2)
const before = readFileSync(file, 'utf8')
const desktop = JSON.parse(before)
const { status, stdout, stderr, takesMs } = runOnMac(desktop, argv, argv[1] === '-' ? readFileSync(0, 'utf8') : '')
if (JSON.stringify(desktop) !== before) {
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(desktop))
  renameSync(`${file}.${process.pid}`, file)
}
await delay(takesMs)
process.stdout.write(stdout)
process.stderr.write(stderr)
process.exitCode = status
