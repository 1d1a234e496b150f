// The script runs against a stand-in for the Objective-C bridge. That checks its calls and arithmetic, not its looks.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { reportOf } from '../../../src/surfaces/desktop/protocol.ts'
import { rect, runWithAppKit } from '../../support/appkit.js'
import { linesOf, SCENE, TEXT } from '../../support/desktop-scene.js'

const SOURCE = readFileSync(new URL('../../../src/surfaces/desktop/hosts/macos/host.js', import.meta.url), 'utf8')

function openHost(source = SOURCE) {
  const screens = [{ frame: rect(0, 0, 1440, 900), visibleFrame: rect(0, 60, 1440, 815) }]
  const world = { screens, mouse: { x: 0, y: 0 }, missingFiles: [] }
  const host = runWithAppKit(source, world)
  return {
    ...host,
    world,
    reports: () => host.written.map(reportOf),
    choose: ({ args, state }) => host.perform(state.target, args[1], state.proxy),
    mouse: (selector, x, y) => host.fire('PerchSprite', selector, Object.assign(world.mouse, { x, y })),
  }
}

test('it reports screens from the top left, and draws a scene that arrives in pieces', () => {
  const host = openHost()
  expect(host.reports()).toMatchObject([{ type: 'screens', screens: [{ x: 0, y: 25, width: 1440, height: 815 }] }])
  const [{ state: statusItem }] = host.called('statusItemWithLength')
  expect([statusItem.visible, host.called('run').length]).toEqual([false, 1])
  for (const piece of linesOf(SCENE).match(/.{1,7}/gs)) host.read(piece)
  expect(statusItem.visible).toBe(true)
  expect(host.called('initWithTitle').map(({ args }) => args[0])).toEqual([TEXT, 'Mute'])
  expect(host.called('labelWithString')[0].state.stringValue).toBe(TEXT)
  expect(host.called('setFrameDisplay')[0].args[0]).toEqual(rect(-200, 672, 128, 128))
  expect(host.called('scheduledTimer')).toHaveLength(0)
  host.read(linesOf({ sprite: { ...SCENE.sprite, frames: [...SCENE.sprite.frames, { path: 'b', ms: 500 }] } }))
  host.perform(...host.called('scheduledTimer')[0].args.slice(1, 3))
  expect(host.called('scheduledTimer').map(({ args }) => args[0])).toEqual([0.25, 0.5])
})

test('it reports clicks and a drag, hides what is null, and ends with its input', () => {
  const host = openHost()
  host.read(linesOf(SCENE))
  host.choose(host.called('initWithTitle')[1])
  host.fire('PerchBubble', 'mouseUp:')
  host.read(linesOf({ tray: null, bubble: null }))
  expect(host.called('orderOut')).toHaveLength(1)
  host.mouse('mouseDown:', -150, 700)
  host.mouse('mouseDragged:', -100, 600)
  host.mouse('mouseUp:', -100, 600)
  expect(host.reports().slice(1)).toEqual([
    { type: 'clicked', id: 'mute' },
    { type: 'clicked', id: 'bubble' },
    { type: 'released', x: -150, y: 200 },
  ])
  expect(host.called('terminate')).toHaveLength(0)
  host.read('')
  expect(host.called('terminate')).toHaveLength(1)
})

test('an item of a submenu reports its click, and its head has no action', () => {
  const host = openHost()
  host.read(linesOf({ menu: [{ label: 'Wake', items: [{ label: 'shop', id: 'wake' }] }] }))
  const [parent, child] = host.called('initWithTitle')
  host.choose(child)
  expect([parent.state.enabled, parent.args[1]]).toEqual([true, null])
  expect(host.reports().at(-1)).toEqual({ type: 'clicked', id: 'wake' })
})

test('it goes on with no screen, and with pictures that are gone', () => {
  const host = openHost()
  Object.assign(host.world, { screens: [], missingFiles: [SCENE.tray.icon, SCENE.sprite.frames[0].path] })
  host.notify('NSApplicationDidChangeScreenParametersNotification')
  host.read(linesOf(SCENE))
  expect(host.reports().at(-1)).toMatchObject({ type: 'screens', screens: [] })
  expect(host.called('orderFrontRegardless')).toHaveLength(2)
})

test.each([
  ['$.NSMenu.alloc.init.removeAll', 'has no removeAll'],
  ['$.NSApplication.sharedApplication.terminate(null)', 'takes id'],
  ['$.NSBox.alloc.init.fillColor = 1', 'takes NSColor'],
  ['$.NSMenu.alloc.init.removeAllItems()', 'not a function'],
])('the stand-in refuses %s', (source, error) => {
  expect(() => openHost(source)).toThrow(error)
})
