// npm run picture:tui: draws docs/images/tui.svg from the picker in tmux, on a small made-up home. Linux only.
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { bundle } from '../lib/checkout.mjs'
import { openStandIns } from '../lib/stand-ins.mjs'
import { ago, open, past } from './made-up-day.mjs'
import { writeSession } from './made-up-session.mjs'
import { buildInFreshHome, imagePath } from './setting.mjs'
import { terminalPicture } from './terminal-svg.mjs'

const [COLUMNS, ROWS] = [100, 22]
const more = [
  ['claude', 'api', 'Rate-limit the password reset endpoint', 3 * 60],
  ['codex', 'infra', 'Cache node_modules between CI runs', 2 * 24 * 60],
].map(([client, project, prompt, minutes]) => ({ client, project, prompt, reply: 'Done.', since: ago(minutes) }))

const home = buildInFreshHome()
const env = { PATH: process.env.PATH, HOME: home }
const tmux = (...args) =>
  execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', join(home, 'tmux'), ...args], { env, encoding: 'utf8' })

async function screenWith(text) {
  for (let tries = 0; tries < 200; tries++, await sleep(50)) {
    if (tmux('capture-pane', '-p').includes(text)) return tmux('capture-pane', '-p', '-e')
  }
  throw new Error(`the picker never showed "${text}"`)
}

for (const session of [...past, ...more]) writeSession(home, session)
const close = await openStandIns(
  home,
  open.map((session) => writeSession(home, session)),
)
try {
  tmux('new-session', '-d', '-x', COLUMNS, '-y', ROWS, process.execPath, bundle)
  await screenWith('1/9')
  // tmux also resets the background, which the picker never sets.
  const screen = (await screenWith('$       npm run migrate')).replaceAll('\x1b[49m', '')
  writeFileSync(imagePath('tui.svg'), terminalPicture(screen, COLUMNS))
  console.log(screen)
} finally {
  tmux('kill-server')
  await close()
}
