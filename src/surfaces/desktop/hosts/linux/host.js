// The Linux host, for gjs. It draws what the daemon sends and reports the mouse: see src/surfaces/desktop/protocol.ts.

import { Gdk, Gtk, Indicators, listen, say } from './session.js'
import { openSprite } from './sprite.js'
import { openTray } from './tray.js'

const display = Gdk.Display.get_default()
const settings = Gtk.Settings.get_default()
const canPlace = !/wayland/i.test(display.constructor.$gtype.name)
if (!Indicators) say({ type: 'missing', what: 'indicator' })
if (!canPlace) say({ type: 'missing', what: 'x11' })

function sayScreens() {
  const monitors = Array.from({ length: canPlace ? display.get_n_monitors() : 0 }, (_, at) => display.get_monitor(at))
  const screens = monitors
    .sort((a, b) => b.is_primary() - a.is_primary())
    .map((monitor) => monitor.get_workarea())
    .map(({ x, y, width, height }) => ({ x, y, width, height }))
  say({ type: 'screens', screens, reducedMotion: !settings.gtk_enable_animations })
}

const parts = { ...(Indicators && openTray()), ...openSprite() }
display.get_default_screen().connect('monitors-changed', sayScreens)
settings.connect('notify::gtk-enable-animations', sayScreens)
sayScreens()
listen(({ part, value }) => parts[part]?.(value))
Gtk.main()
