// Stands in for JXA's Objective-C bridge and the part of AppKit that the host uses. Each member is as Apple's headers
// declare it. It refuses any other, a wrong type, and what the bridge would misread, such as null for an object.
import { runInNewContext } from 'node:vm'

// `name = type` is a property that may be set. A selector's arguments follow it, and then its result.
const CLASSES = {
  NSObject: '',
  NSApplication: '+sharedApplication -> self; setActivationPolicy: int; terminate: id; run',
  NSFileHandle: `+fileHandleWithStandardInput -> self; +fileHandleWithStandardOutput -> self; availableData;
    writeData: NSData; waitForDataInBackgroundAndNotify`,
  NSData: 'length',
  NSString: 'initWithData:encoding: NSData int; dataUsingEncoding: int',
  NSScreen: '+screens; frame; visibleFrame',
  NSEvent: '+mouseLocation',
  NSWorkspace: `+sharedWorkspace -> self; notificationCenter -> NSNotificationCenter;
    accessibilityDisplayShouldReduceMotion`,
  NSNotificationCenter: '+defaultCenter -> self; addObserver:selector:name:object: id SEL NSString id',
  NSTimer:
    '+scheduledTimerWithTimeInterval:target:selector:userInfo:repeats: double id SEL id bool -> self; invalidate',
  NSColor: '+clearColor -> self; +colorWithSRGBRed:green:blue:alpha: double double double double -> self',
  NSFont: `+boldSystemFontOfSize: double -> self; +systemFontOfSize: double -> self;
    +monospacedDigitSystemFontOfSize:weight: double double -> self`,
  NSImage: 'initWithContentsOfFile: NSString; size = size',
  NSPanel: `initWithContentRect:styleMask:backing:defer: rect int int bool -> self; contentView -> NSView; opaque = bool;
    backgroundColor = NSColor; hasShadow = bool; hidesOnDeactivate = bool; canHide = bool; level = int;
    becomesKeyOnlyIfNeeded = bool; collectionBehavior = int; orderOut: id; setFrame:display: rect bool;
    orderFrontRegardless`,
  NSView: 'addSubview: NSView; frame = rect; toolTip = NSString',
  'NSImageView NSView': 'image = NSImage; imageScaling = int; imageAlignment = int',
  'NSBox NSView': `boxType = int; titlePosition = int; cornerRadius = double; borderWidth = double; fillColor = NSColor;
    borderColor = NSColor`,
  'NSTextField NSView': `+labelWithString: NSString -> self; font = NSFont; textColor = NSColor; lineBreakMode = int;
    stringValue = NSString`,
  'NSButton NSView': 'image = NSImage; imagePosition = int; title = NSString; font = NSFont',
  NSStatusBar: '+systemStatusBar -> self; statusItemWithLength: double -> NSStatusItem',
  NSStatusItem: 'button -> NSButton; menu = NSMenu; visible = bool; autosaveName = NSString',
  NSMenu: 'autoenablesItems = bool; addItem: NSMenuItem; removeAllItems',
  NSMenuItem: `+separatorItem -> self; initWithTitle:action:keyEquivalent: NSString SEL NSString -> self; target = id;
    representedObject = id; enabled = bool; state = int; submenu = NSMenu`,
}
const NOTIFICATIONS = [
  'NSFileHandleDataAvailableNotification',
  'NSApplicationDidChangeScreenParametersNotification',
  'NSWorkspaceAccessibilityDisplayOptionsDidChangeNotification',
]
/** A BOOL has another encoding on Intel, so an override that gives one must leave its types to be inherited. */
const INHERITED = ['acceptsFirstMouse:']

export const rect = (x, y, width, height) => ({ origin: { x, y }, size: { width, height } })

function membersOf(text) {
  const entries = text.split(';').map((each) => {
    const [signature, result] = each.trim().split(' -> ')
    const [selector, ...types] = signature.split(' ')
    const name = selector.replace(/:(.?)/g, (_, letter) => letter.toUpperCase())
    return [name, types[0] === '=' ? { type: types[1] } : { types, result }]
  })
  return new Map(entries)
}

/** Runs a script. `world` has `screens`, `mouse` and `missingFiles`, and may be changed afterwards. */
export function runWithAppKit(source, world) {
  const classes = new Map()
  for (const [key, text] of Object.entries(CLASSES)) {
    const [name, parent] = key.split(' ')
    classes.set(name, { parent, members: membersOf(text) })
  }
  const [calls, written, states] = [[], [], new WeakMap()]
  const lineage = (name) => (name ? [name, ...lineage(classes.get(name).parent)] : [])
  const nil = { isNil: () => true }
  let [input, isAwaited] = ['', false]

  function check(type, value, where) {
    const isNumbers = (...each) => each.every(Number.isFinite)
    const kind = typeof value === 'string' ? 'NSString' : states.get(value)?.kind
    const fits = {
      int: () => Number.isInteger(value),
      double: () => isNumbers(value),
      bool: () => typeof value === 'boolean',
      SEL: () => value === null || typeof value === 'string',
      size: () => isNumbers(value.width, value.height),
      rect: () => isNumbers(value.origin.x, value.origin.y, value.size.width, value.size.height),
    }[type]
    if (fits ? fits() : value === nil || (kind && (type === 'id' || lineage(kind).includes(type)))) return
    throw new TypeError(`${where} takes ${type}`)
  }

  const special = {
    screens: () => ({ items: world.screens.map((screen) => object('NSScreen', screen)) }),
    mouseLocation: () => world.mouse,
    accessibilityDisplayShouldReduceMotion: () => false,
    availableData: () => object('NSData', { text: input, length: String(input.length) }),
    waitForDataInBackgroundAndNotify: () => {
      isAwaited = true
    },
    writeData: (_, data) => void written.push(states.get(data).text),
    dataUsingEncoding: ({ text }) => object('NSData', { text }),
    initWithDataEncoding: (_, data) => object('NSString', { text: states.get(data).text }),
    initWithContentsOfFile: (_, path) => (world.missingFiles.includes(path) ? Object.freeze(nil) : object('NSImage')),
  }

  function object(kind, values = {}, prefix = '') {
    const state = { kind, ...values }
    const memberOf = (name) =>
      lineage(kind)
        .map((each) => classes.get(each).members.get(prefix + name))
        .find(Boolean)
    function send(name, { types, result }, args) {
      if (args.length !== types.length) throw new TypeError(`${name} takes ${types.length} arguments`)
      for (const [index, type] of types.entries()) check(type, args[index], name)
      let value = special[name]?.(state, ...args) ?? state[name]
      if (result && !value) value = object(result === 'self' ? kind : result)
      if (result && types.length === 0) state[name] = value
      calls.push({ name, args, state: states.get(value) })
      return value
    }
    const proxy = new Proxy(state, {
      get(_, name) {
        if (name === 'isNil') return () => false
        if (name === (prefix ? 'alloc' : 'init')) return prefix ? object(kind) : proxy
        const member = memberOf(name)
        if (!member) throw new TypeError(`${kind} has no ${prefix}${String(name)}`)
        if (member.type) return state[name]
        return member.types.length === 0 ? send(name, member, []) : (...args) => send(name, member, args)
      },
      set(_, name, value) {
        const type = memberOf(name)?.type
        if (!type) throw new TypeError(`${kind} has no ${name} to set`)
        check(type, value, name)
        return Reflect.set(state, name, value)
      },
    })
    states.set(proxy, Object.assign(state, { proxy }))
    return proxy
  }

  const functions = { NSMakeRect: rect, NSMakeSize: (width, height) => ({ width, height }) }
  const $ = new Proxy((text) => (text === undefined ? nil : object('NSString', { text })), {
    get(_, name) {
      if (NOTIFICATIONS.includes(name)) return name
      return functions[name] ?? (classes.has(name) ? object(name, {}, '+') : undefined)
    },
  })
  const ObjC = {
    import() {},
    unwrap: (value) => (states.has(value) ? states.get(value).text : value.items),
    registerSubclass({ name, superclass, methods }) {
      for (const [selector, { types }] of Object.entries(methods)) {
        const count = selector.split(':').length - 1
        if (INHERITED.includes(selector) ? types : types[1].length !== count) throw new Error(`types of ${selector}`)
      }
      classes.set(name, { parent: superclass, members: new Map(), methods })
    },
  }
  runInNewContext(`'use strict';${source}`, { $, ObjC })

  const called = (wanted) => calls.filter(({ name }) => name.startsWith(wanted))
  const fire = (kind, selector, argument) => classes.get(kind).methods[selector].implementation(argument)
  const perform = (target, selector, argument) => fire(states.get(target).kind, selector, argument)
  function notify(name) {
    for (const { args } of called('addObserver')) if (args[2] === name) perform(args[0], args[1], nil)
  }
  return {
    ...{ written, called, fire, perform, notify },
    /** Each wait for data is good for one notification. */
    read(text) {
      if (!isAwaited) throw new Error('the host is not waiting for input')
      ;[input, isAwaited] = [text, false]
      notify(NOTIFICATIONS[0])
    },
  }
}
