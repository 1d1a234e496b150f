// The macOS host, in JavaScript for Automation, which has no modules. It draws what the daemon sends and reports the
// mouse: see src/surfaces/desktop/protocol.ts. The bridge calls a method that takes no arguments when its name is read.
ObjC.import('Cocoa')

const [ACCESSORY_APP, NON_ACTIVATING_PANEL, BUFFERED, STATUS_LEVEL, UTF8] = [1, 128, 2, 25, 4]
const [ALL_SPACES, STATIONARY, BESIDE_FULL_SCREEN] = [1, 16, 256]
const [SCALE_TO_FIT, ALIGN_BOTTOM, IMAGE_ON_THE_LEFT, TRUNCATE_TAIL, CUSTOM_BOX] = [3, 5, 2, 4, 4]
const [NO_TITLE, TRAY_WIDTH] = [0, 164]

const app = $.NSApplication.sharedApplication
app.setActivationPolicy(ACCESSORY_APP)
const input = $.NSFileHandle.fileHandleWithStandardInput
let [unread, frames, shown, timer, grip, corner] = ['', [], 0, null, null, null]

function say(report) {
  $.NSFileHandle.fileHandleWithStandardOutput.writeData($(`${JSON.stringify(report)}\n`).dataUsingEncoding(UTF8))
}

/** AppKit counts upward from the foot of the first screen, and the daemon downward from its top. It works both ways. */
function flip(y, height) {
  // There is no screen for a moment when a lid closes, or a display is swapped.
  const [first] = ObjC.unwrap($.NSScreen.screens)
  return (first ? first.frame.size.height : 0) - y - height
}
const rectOf = ({ x, y, width, height }) => $.NSMakeRect(x, flip(y, height), width, height)
const pointer = () => ({ x: $.NSEvent.mouseLocation.x, y: flip($.NSEvent.mouseLocation.y, 0) })

function sayScreens() {
  const screens = ObjC.unwrap($.NSScreen.screens).map((screen) => {
    const { origin, size } = screen.visibleFrame
    return { x: origin.x, y: flip(origin.y, size.height), width: size.width, height: size.height }
  })
  const reducedMotion = Boolean($.NSWorkspace.sharedWorkspace.accessibilityDisplayShouldReduceMotion)
  say({ type: 'screens', screens, reducedMotion })
}

function read() {
  const data = input.availableData
  if (Number(data.length) === 0) return app.terminate($())
  const lines = (unread + ObjC.unwrap($.NSString.alloc.initWithDataEncoding(data, UTF8))).split('\n')
  unread = lines.pop()
  input.waitForDataInBackgroundAndNotify
  for (const { part, value } of lines.map((line) => JSON.parse(line))) parts[part](value)
}

function define(name, superclass, handlers, methods = {}) {
  for (const [selector, implementation] of Object.entries(handlers)) {
    methods[selector] = { types: ['void', ['id']], implementation }
  }
  ObjC.registerSubclass({ name, superclass, methods })
  return $[name].alloc.init
}

const target = define('PerchTarget', 'NSObject', {
  'read:': () => void read(),
  'screens:': () => void sayScreens(),
  'next:': () => void play((shown + 1) % frames.length),
  'choose:': (item) => void say({ type: 'clicked', id: ObjC.unwrap(item.representedObject) }),
})

/** The panel cannot become the key window, and clicks on its clear pixels go to the window below. */
function overlay(name, views, mouse) {
  const nothing = $.NSMakeRect(0, 0, 1, 1)
  const panel = $.NSPanel.alloc.initWithContentRectStyleMaskBackingDefer(nothing, NON_ACTIVATING_PANEL, BUFFERED, false)
  panel.opaque = false
  panel.backgroundColor = $.NSColor.clearColor
  panel.hasShadow = false
  panel.hidesOnDeactivate = false
  // Another application's Hide Others would hide it, and there is no Dock icon to bring it back.
  panel.canHide = false
  panel.becomesKeyOnlyIfNeeded = true
  panel.level = STATUS_LEVEL
  panel.collectionBehavior = ALL_SPACES | STATIONARY | BESIDE_FULL_SCREEN
  // Its types are inherited: a BOOL is not the same on Intel and on Apple silicon.
  const firstMouse = { 'acceptsFirstMouse:': { implementation: () => true } }
  const handle = define(name, 'NSView', mouse, firstMouse)
  for (const view of [...views, handle]) panel.contentView.addSubview(view)
  function place(box) {
    if (!box) return panel.orderOut($())
    panel.setFrameDisplay(rectOf(box), true)
    for (const view of [views[0], handle]) view.frame = $.NSMakeRect(0, 0, box.width, box.height)
    panel.orderFrontRegardless
  }
  return place
}

const picture = $.NSImageView.alloc.init
picture.imageScaling = SCALE_TO_FIT
picture.imageAlignment = ALIGN_BOTTOM
const placeSprite = overlay('PerchSprite', [picture], {
  'mouseDown:': () => {
    grip = { x: pointer().x - corner.x, y: pointer().y - corner.y }
  },
  'mouseDragged:': () => {
    corner = { ...corner, x: Math.round(pointer().x - grip.x), y: Math.round(pointer().y - grip.y) }
    placeSprite(corner)
    placeBubble(null)
  },
  'mouseUp:': () => {
    grip = null
    say({ type: 'released', x: corner.x, y: corner.y })
  },
})

function play(index) {
  shown = index
  picture.image = frames[index].image
  const seconds = frames[index].ms / 1000
  if (frames.length < 2) return
  timer = $.NSTimer.scheduledTimerWithTimeIntervalTargetSelectorUserInfoRepeats(seconds, target, 'next:', $(), false)
}

const colour = (...channels) => $.NSColor.colorWithSRGBRedGreenBlueAlpha(...channels.map((each) => each / 255), 1)
const card = $.NSBox.alloc.init
card.boxType = CUSTOM_BOX
card.titlePosition = NO_TITLE
card.cornerRadius = 12
card.borderWidth = 2
card.fillColor = colour(255, 250, 240)
const labels = [$.NSFont.boldSystemFontOfSize(13), $.NSFont.systemFontOfSize(13)].map((font) => {
  const label = $.NSTextField.labelWithString('')
  label.font = font
  label.textColor = colour(41, 37, 36)
  label.lineBreakMode = TRUNCATE_TAIL
  return label
})
const placeBubble = overlay('PerchBubble', [card, ...labels], {
  'mouseDown:': () => {},
  'mouseUp:': () => void say({ type: 'clicked', id: 'bubble' }),
})

const statusItem = $.NSStatusBar.systemStatusBar.statusItemWithLength(TRAY_WIDTH)
// Its place and visibility are saved in osascript's own settings, by default under a name that every script shares.
statusItem.autosaveName = 'perch'
statusItem.visible = false
const menu = $.NSMenu.alloc.init
menu.autoenablesItems = false
statusItem.menu = menu
statusItem.button.imagePosition = IMAGE_ON_THE_LEFT
statusItem.button.font = $.NSFont.monospacedDigitSystemFontOfSizeWeight(12, 0)

function itemOf({ label, id, checked, items }) {
  if (label === undefined) return $.NSMenuItem.separatorItem
  // With an action, a click on the head of a submenu would close the menu.
  const item = $.NSMenuItem.alloc.initWithTitleActionKeyEquivalent(label, id ? 'choose:' : null, '')
  if (id) {
    item.target = target
    item.representedObject = $(id)
  }
  item.enabled = id !== undefined || items !== undefined
  item.state = checked ? 1 : 0
  if (items) {
    const submenu = $.NSMenu.alloc.init
    submenu.autoenablesItems = false
    for (const each of items) submenu.addItem(itemOf(each))
    item.submenu = submenu
  }
  return item
}

const parts = {
  menu(items) {
    menu.removeAllItems
    for (const item of items) menu.addItem(itemOf(item))
  },
  tray(tray) {
    statusItem.visible = tray !== null
    if (!tray) return
    const icon = $.NSImage.alloc.initWithContentsOfFile(tray.icon)
    if (!icon.isNil()) icon.size = $.NSMakeSize(18, 18)
    statusItem.button.image = icon
    statusItem.button.title = tray.label
    statusItem.button.toolTip = tray.tooltip
  },
  sprite(sprite) {
    if (timer) timer.invalidate
    timer = null
    if (!sprite) return placeSprite(null)
    frames = sprite.frames.map(({ path, ms }) => ({ ms, image: $.NSImage.alloc.initWithContentsOfFile(path) }))
    if (!grip) corner = sprite.box
    play(0)
    placeSprite(corner)
  },
  bubble(bubble) {
    for (const [row, text] of (bubble ? [bubble.title, bubble.body] : []).entries()) {
      labels[row].stringValue = text
      labels[row].frame = $.NSMakeRect(12, bubble.box.height / 2 - 18 * row, bubble.box.width - 24, 18)
    }
    if (bubble) card.borderColor = colour(...bubble.border)
    placeBubble(bubble ? bubble.box : null)
  },
}

const observe = (centre, selector, name) => centre.addObserverSelectorNameObject(target, selector, name, $())
observe($.NSNotificationCenter.defaultCenter, 'read:', $.NSFileHandleDataAvailableNotification)
observe($.NSNotificationCenter.defaultCenter, 'screens:', $.NSApplicationDidChangeScreenParametersNotification)
const workspaceCentre = $.NSWorkspace.sharedWorkspace.notificationCenter
observe(workspaceCentre, 'screens:', $.NSWorkspaceAccessibilityDisplayOptionsDidChangeNotification)
input.waitForDataInBackgroundAndNotify
sayScreens()
app.run
