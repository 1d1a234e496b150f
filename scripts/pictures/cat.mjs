// npm run picture:cat: takes docs/images/cat.png, a screenshot of the tray and the cat beside its moods and levels.
// It needs what `npm run test:system` needs.
import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { bundle } from '../lib/checkout.mjs'
import { importSource } from '../lib/import-source.mjs'
import { openPanelDesktop } from '../lib/panel-desktop.mjs'
import { openStandIns } from '../lib/stand-ins.mjs'
import { writeSession } from './made-up-session.mjs'
import { buildInFreshHome, imagePath } from './setting.mjs'

const BACKGROUND = '#3d4a63'
const [WIDTH, HEIGHT] = [680, 552]
const SESSIONS = [
  {
    project: 'shop',
    branch: 'discounts',
    prompt: 'Add a discount field',
    status: 'waiting',
    command: 'npm run migrate',
  },
  { project: 'shop', branch: 'sign-in', prompt: 'Fix the flaky login test', status: 'busy', command: 'npm test' },
  { project: 'docs', prompt: 'Update the install guide', status: 'busy', command: 'make html' },
]
/** One for each level. */
const MOODS = 'idle working calling celebrating sleeping levelUp working idle calling sleeping celebrating idle'

async function writeLevels(folder) {
  const [{ drawCat }, { encodePng }] = await Promise.all(
    ['features/pet/drawing/draw.ts', 'system/png.ts'].map(importSource),
  )
  return MOODS.split(' ').map((mood, index) => {
    const file = join(folder, `level-${index + 1}.png`)
    writeFileSync(file, encodePng(drawCat(index + 1, mood)[0].picture, 3))
    return file
  })
}

const home = buildInFreshHome()
const desktop = await openPanelDesktop()
const { run } = desktop
const env = { PATH: process.env.PATH, HOME: home, PERCH_HOME: home, ...desktop.variables }
const perch = (...args) => spawnSync(process.execPath, [bundle, ...args], { env, cwd: home })
const close = await openStandIns(
  home,
  SESSIONS.map((session) => writeSession(home, { ...session, client: 'claude', since: Date.now() })),
)
try {
  const screenWidth = Number(run('xdotool', 'getdisplaygeometry').split(' ')[0])
  const left = screenWidth - WIDTH
  const [shot, levels] = ['shot', 'levels'].map((name) => join(home, `${name}.png`))
  const bare = ['-xrm', 'XTerm.overrideRedirect: true', '-bw', '0', '-bg', BACKGROUND, '-geometry', '250x60+0+31']
  desktop.start(['xterm', ...bare, '-e', 'cat'])
  await sleep(1000)
  writeFileSync(join(home, 'config.json'), '{ "notifications": { "desktop": false } }')
  writeFileSync(join(home, 'desktop.json'), JSON.stringify({ x: left + 274, y: HEIGHT - 142 }))
  perch('start', '--port', '0')
  await sleep(3000)
  if (!desktop.windowBox('perch bubble')) throw new Error(`the cat does not call: ${perch('logs').stdout}`)
  run('xdotool', 'mousemove', String(screenWidth - 14), '15', 'click', '1', 'sleep', '1.5')
  run('import', '-window', 'root', '-crop', `${WIDTH}x${HEIGHT}+${left}+0`, '+repage', shot)
  run('montage', ...(await writeLevels(home)), '-tile', '4x', '-geometry', '+12+26', '-background', '#f6f1e7', levels)
  run('convert', shot, levels, '+append', '-strip', '-depth', '8', imagePath('cat.png'))
} finally {
  perch('stop')
  await close()
  await desktop.close()
}
