import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { agentIn } from '../../support/claude-agent.js'
import { startDaemon } from '../../support/daemon.js'
import { eventually, withPanel } from '../../support/panel.js'
import { createSandbox } from '../../support/perch.js'

const { desktop, xdotool, focused, isChecked, onDesktop, started, xterm } = withPanel()
const cat = () => desktop.windowBox('perch cat')
const bubble = () => desktop.windowBox('perch bubble')
const body = ({ x, y, width, height }) => [x + width / 2, Math.round(y + height * 0.7)]
const picture = () => desktop.run('import', '-window', String(cat().id), '-format', '%#', 'info:')

async function picturesOver(ms) {
  const seen = new Set()
  for (const end = Date.now() + ms; Date.now() < end; await sleep(70)) seen.add(picture())
  return seen.size
}

async function startedWithCat(sandbox) {
  await started(sandbox)
  await eventually(cat).toBeDefined()
}

test('the cat calls while a session waits, typing goes on undisturbed, and a click on the bubble jumps', async () => {
  const sandbox = onDesktop()
  const agent = agentIn(sandbox, 'my_shop', await xterm('agent', '40x5+0+40', 'exec cat'))
  const typed = join(sandbox.home, 'typed')
  await xterm('editor', '40x5+400+40', `exec cat >${typed}`)
  await startedWithCat(sandbox)
  xdotool('type', 'one ')
  await eventually(() => desktop.tray('IconName')).toBe('perch-working-1')
  expect(bubble()).toBeUndefined()

  agent.ask('echo <b>&')
  await eventually(bubble).toBeDefined()
  xdotool('mousemove', ...body(cat()), 'type', 'two\n')
  await eventually(() => readFileSync(typed, 'utf8')).toBe('one two\n')

  xdotool('mousemove', ...body(bubble()), 'click', 1)
  await eventually(focused).toBe('agent')
  agent.approve()
  agent.finish()
  await eventually(bubble).toBeUndefined()
})

test('the cat is dragged without taking the keyboard, keeps its place, and lets clicks beside it through', async () => {
  const sandbox = onDesktop()
  await xterm('below', '70x25+200+200', 'exec cat')
  await xterm('editor', '20x3+0+40', 'exec cat')
  await startedWithCat(sandbox)
  const [from, [x, y]] = [cat(), body(cat())]
  xdotool('mousemove', x, y, 'mousedown', 1, 'sleep', 0.2, 'mousemove', x - from.x + 300, y - from.y + 300)
  await eventually(cat).toMatchObject({ x: 300, y: 300 })
  xdotool('mouseup', 1, 'sleep', 0.2, 'click', 1, 'sleep', 0.5)
  expect(focused()).toBe('editor')
  xdotool('mousemove', 302, 302, 'click', 1)
  await eventually(focused).toBe('below')
  // The window below has just been raised, and the cat is still above it.
  xdotool('mousemove', ...body(cat()), 'mousedown', 1, 'sleep', 0.2, 'mousemove_relative', 20, 0)
  await eventually(cat).toMatchObject({ x: 320, y: 300 })
  xdotool('mouseup', 1)
  await eventually(() => readFileSync(join(sandbox.env.PERCH_HOME, 'desktop.json'), 'utf8')).toContain('320')

  sandbox.run('stop')
  await eventually(cat).toBeUndefined()
  await startedWithCat(sandbox)
  expect(cat()).toMatchObject({ x: 320, y: 300 })
})

test('a working cat moves, unless motion is reduced', async () => {
  const sandbox = onDesktop()
  agentIn(sandbox, 'shop')
  await startedWithCat(sandbox)
  await eventually(() => picturesOver(1500)).toBeGreaterThan(1)
  sandbox.write('perch-data/config.json', '{ "desktop": { "reducedMotion": true } }')
  await eventually(() => picturesOver(3000)).toBe(1)
})

test("the menu's switch hides the cat, and shows it again", async () => {
  await startedWithCat(onDesktop())
  for (const wanted of [false, true]) {
    desktop.choose('Show the cat')
    await eventually(() => cat() !== undefined).toBe(wanted)
    await sleep(500)
    await eventually(() => isChecked('Show the cat')).toBe(wanted)
  }
})

test('the cat comes with a later start, and leaves when the daemon is killed', async () => {
  const sandbox = createSandbox()
  const board = await startDaemon(sandbox)
  sandbox.runWith({ env: desktop.variables }, 'start')
  await eventually(cat).toBeDefined()
  await board.stop('SIGKILL')
  await eventually(cat).toBeUndefined()
})

test('clicks on the cat go round the sessions that wait', async () => {
  const sandbox = onDesktop()
  agentIn(sandbox, 'shop', await xterm('first', '20x3+0+40', 'exec cat')).ask('make')
  agentIn(sandbox, 'blog', await xterm('second', '20x3+200+40', 'exec cat')).ask('make')
  await startedWithCat(sandbox)
  for (const title of ['first', 'second', 'first']) {
    xdotool('mousemove', ...body(cat()), 'click', 1)
    await eventually(focused).toBe(title)
  }
})
