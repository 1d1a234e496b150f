// The script runs against a stand-in for the Objective-C bridge. That checks its protocol and arithmetic, not AppKit.
import { readFileSync } from 'node:fs'
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { reportOf } from '../../../src/surfaces/desktop/protocol.ts'
import { linesOf, SCENE, TEXT } from '../../support/desktop-scene.js'

function openHost() {
  const [calls, reports, methods] = [[], [], {}]
  /** Has every member, keeps what is assigned, and records calls by name. */
  const anything = (name, known = {}) =>
    new Proxy(() => {}, {
      get(_, key) {
        known[key] ??= anything(key)
        return known[key]
      },
      set: (_, key, value) => Reflect.set(known, key, value),
      apply(_, __, args) {
        if (name === '$') return args[0] && { text: args[0], dataUsingEncoding: () => args[0] }
        calls.push({ name, args, result: anything(name) })
        return calls.at(-1).result
      },
    })
  const rect = (x, y, width, height) => ({ origin: { x, y }, size: { width, height } })
  const screens = [{ frame: rect(0, 0, 1440, 900), visibleFrame: rect(0, 60, 1440, 815) }]
  const [input, mouse] = [{}, {}]
  const $ = anything('$', {
    NSMakeRect: (...sides) => sides,
    NSScreen: { screens: Object.assign(screens, { objectAtIndex: (index) => screens[index] }) },
    NSEvent: { mouseLocation: mouse },
    NSString: { alloc: { initWithDataEncoding: (text) => ({ text }) } },
    NSFileHandle: {
      fileHandleWithStandardInput: input,
      fileHandleWithStandardOutput: { writeData: (line) => reports.push(reportOf(line)) },
    },
  })
  const ObjC = {
    import() {},
    unwrap: (value) => value.text ?? value,
    registerSubclass: (subclass) => Object.assign(methods, { [subclass.name]: subclass.methods }),
  }
  runInNewContext(readFileSync(new URL('../../../src/surfaces/desktop/hosts/macos/host.js', import.meta.url), 'utf8'), {
    $,
    ObjC,
  })
  const fire = (owner, selector, argument) => methods[owner][selector].implementation(argument)
  return {
    reports,
    fire,
    called: (wanted) => calls.filter(({ name }) => name.startsWith(wanted)),
    mouse: (selector, x, y) => fire('PerchSprite', selector, Object.assign(mouse, { x, y })),
    read: (text) => fire('PerchTarget', 'read:', Object.assign(input, { availableData: text })),
  }
}

test('it reports screens from the top left, and draws a scene that arrives in pieces', () => {
  const host = openHost()
  expect(host.reports).toMatchObject([{ type: 'screens', screens: [{ x: 0, y: 25, width: 1440, height: 815 }] }])
  for (const piece of linesOf(SCENE).match(/.{1,7}/gs)) host.read(piece)
  expect(host.called('initWithTitle').map(({ args }) => args[0])).toEqual([TEXT, 'Mute'])
  expect(host.called('labelWithString')[0].result.stringValue).toBe(TEXT)
  expect(host.called('setFrameDisplay')[0].args[0]).toEqual([-200, 672, 128, 128])
  expect(host.called('scheduledTimer')).toHaveLength(0)
  host.read(linesOf({ sprite: { ...SCENE.sprite, frames: [...SCENE.sprite.frames, { path: 'b', ms: 500 }] } }))
  host.fire('PerchTarget', 'next:')
  expect(host.called('scheduledTimer').map(({ args }) => args[0])).toEqual([0.25, 0.5])
})

test('it reports clicks and a drag, hides what is null, and ends with its input', () => {
  const host = openHost()
  host.read(linesOf(SCENE))
  host.fire('PerchTarget', 'choose:', host.called('initWithTitle')[1].result)
  host.fire('PerchBubble', 'mouseUp:')
  host.read(linesOf({ tray: null, bubble: null }))
  expect(host.called('orderOut')).toHaveLength(1)
  host.mouse('mouseDown:', -150, 700)
  host.mouse('mouseDragged:', -100, 600)
  host.mouse('mouseUp:', -100, 600)
  expect(host.reports.slice(1)).toEqual([
    { type: 'clicked', id: 'mute' },
    { type: 'clicked', id: 'bubble' },
    { type: 'released', x: -150, y: 200 },
  ])
  expect(host.called('terminate')).toHaveLength(0)
  host.read('')
  expect(host.called('terminate')).toHaveLength(1)
})

test('an item of a submenu reports its click', () => {
  const host = openHost()
  host.read(linesOf({ menu: [{ label: 'Wake', items: [{ label: 'shop', id: 'wake' }] }] }))
  const [parent, child] = host.called('initWithTitle').map(({ result }) => result)
  host.fire('PerchTarget', 'choose:', child)
  expect([parent.enabled, host.reports.at(-1)]).toEqual([true, { type: 'clicked', id: 'wake' }])
})
