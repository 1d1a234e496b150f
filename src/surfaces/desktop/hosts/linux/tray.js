import { Gtk, Indicators, say } from './session.js'

const { GLib } = imports.gi

export function openTray() {
  const indicator = Indicators.Indicator.new('perch', 'image-loading', Indicators.IndicatorCategory.APPLICATION_STATUS)
  const menu = new Gtk.Menu()
  indicator.set_menu(menu)

  function itemOf({ label, id, checked }) {
    if (label === undefined) return new Gtk.SeparatorMenuItem()
    const item = checked === undefined ? new Gtk.MenuItem({ label }) : new Gtk.CheckMenuItem({ label, active: checked })
    item.set_sensitive(id !== undefined)
    item.connect('activate', () => say({ type: 'clicked', id }))
    return item
  }

  return {
    menu(items) {
      for (const old of menu.get_children()) old.destroy()
      for (const item of items) menu.append(itemOf(item))
      menu.show_all()
    },
    tray(tray) {
      if (tray) {
        indicator.set_icon_theme_path(GLib.path_get_dirname(tray.icon))
        indicator.set_icon_full(GLib.path_get_basename(tray.icon).replace(/\.png$/, ''), tray.tooltip)
        indicator.set_label(tray.label, '●99 ▲99 ✓99')
        indicator.set_title(tray.tooltip)
      }
      indicator.set_status(tray ? Indicators.IndicatorStatus.ACTIVE : Indicators.IndicatorStatus.PASSIVE)
    },
  }
}
