import { Gtk, Indicators, say } from './session.js'

const { Gio, GLib } = imports.gi
const PANEL = 'org.kde.StatusNotifierWatcher'
const CONNECT_MS = 2000

/**
 * On a busy machine AppIndicator can see the panel before it has its own connection to the bus, and it never tries again.
 * An indicator cannot safely be replaced in one process, so the host ends, and the daemon starts another.
 */
function quitUnlessConnected(indicator) {
  let timer = 0
  function check() {
    timer = 0
    if (indicator.connected) return
    printerr('the tray did not connect to the panel')
    Gtk.main_quit()
  }
  function onAppeared() {
    timer = GLib.timeout_add(GLib.PRIORITY_LOW, CONNECT_MS, check)
  }
  function onVanished() {
    if (timer) GLib.source_remove(timer)
    timer = 0
  }
  Gio.bus_watch_name(Gio.BusType.SESSION, PANEL, Gio.BusNameWatcherFlags.NONE, onAppeared, onVanished)
}

export function openTray() {
  const indicator = Indicators.Indicator.new('perch', 'image-loading', Indicators.IndicatorCategory.APPLICATION_STATUS)
  const menu = new Gtk.Menu()
  indicator.set_menu(menu)
  quitUnlessConnected(indicator)
  let shape = ''

  function itemOf({ label, id, checked, items }) {
    if (label === undefined) return new Gtk.SeparatorMenuItem()
    const item = checked === undefined ? new Gtk.MenuItem({ label }) : new Gtk.CheckMenuItem({ label, active: checked })
    item.set_sensitive(id !== undefined || items !== undefined)
    if (items) item.set_submenu(filled(new Gtk.Menu(), items))
    else item.connect('activate', () => say({ type: 'clicked', id }))
    return item
  }

  function filled(parent, items) {
    for (const old of parent.get_children()) old.destroy()
    for (const item of items) parent.append(itemOf(item))
    parent.show_all()
    return parent
  }

  function relabel(parent, items) {
    for (const [index, item] of parent.get_children().entries()) {
      const { label, items: below } = items[index]
      // Not the item's own `label`, whose change reaches the panel with its underscores unescaped.
      if (label !== undefined && item.label !== label) item.get_child().label = label
      if (below) relabel(item.get_submenu(), below)
    }
  }

  return {
    menu(items) {
      // New words alone leave the items in place, so that an open menu does not lose the one under the pointer.
      const before = shape
      shape = JSON.stringify(items, (key, value) => (key === 'label' ? '' : value))
      const isTickedAsSent = (item, index) => item.active === items[index].checked
      if (shape === before && menu.get_children().every(isTickedAsSent)) relabel(menu, items)
      else filled(menu, items)
    },
    tray(tray) {
      if (tray) {
        indicator.set_icon_theme_path(GLib.path_get_dirname(tray.icon))
        indicator.set_icon_full(GLib.path_get_basename(tray.icon).replace(/\.png$/, ''), tray.tooltip)
        indicator.set_label(tray.label, '●99 ▲99 ✗99 ✓99')
        indicator.set_title(tray.tooltip)
      }
      indicator.set_status(tray ? Indicators.IndicatorStatus.ACTIVE : Indicators.IndicatorStatus.PASSIVE)
    },
  }
}
