// The desktop of notification-desktop.mjs with a window manager, a compositor and a panel, and ways to read its tray.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openDesktop } from './notification-desktop.mjs'

const WATCHER = 'org.kde.StatusNotifierWatcher'
const PANEL = `<?xml version="1.0" encoding="UTF-8"?>
<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array">
    <value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/>
      <property name="position-locked" type="bool" value="true"/>
      <property name="length" type="uint" value="100"/>
      <property name="size" type="uint" value="30"/>
      <property name="plugin-ids" type="array"><value type="int" value="1"/><value type="int" value="2"/></property>
    </property>
  </property>
  <property name="plugins" type="empty">
    <property name="plugin-1" type="string" value="separator">
      <property name="expand" type="bool" value="true"/>
      <property name="style" type="uint" value="0"/>
    </property>
    <property name="plugin-2" type="string" value="systray"/>
  </property>
</channel>`

export async function openPanelDesktop() {
  const desktop = await openDesktop()
  const { run, start } = desktop
  const settings = join(run('printenv', 'HOME'), '.config/xfce4/xfconf/xfce-perchannel-xml')
  mkdirSync(settings, { recursive: true })
  writeFileSync(join(settings, 'xfce4-panel.xml'), PANEL)
  start(['openbox'])
  start(['xcompmgr'])
  start(['xfce4-panel', '--sm-client-disable'])
  run('gdbus', 'wait', '--session', '--timeout', '60', WATCHER)

  const call = (name, path, method, ...args) =>
    run('gdbus', 'call', '--session', '-d', name, '-o', path, '-m', method, '--', ...args)
  const property = (name, path, ...which) => call(name, path, 'org.freedesktop.DBus.Properties.Get', ...which)
  const item = () => {
    const registered = property(WATCHER, '/StatusNotifierWatcher', WATCHER, 'RegisteredStatusNotifierItems')
    return /'(:[\d.]+)(\/[^']*perch)'/.exec(registered)?.slice(1)
  }
  const callMenu = (method, ...args) =>
    call(item()[0], `${item()[1]}/Menu`, `com.canonical.dbusmenu.${method}`, ...args)
  const menu = () =>
    [...callMenu('GetLayout', '0', '-1', '[]').matchAll(/<\((\d+), (\{.*?\}), (?:@av|\[)/g)].map(([, id, fields]) => ({
      id,
      label: /'label': <(['"])(.*?)\1>/.exec(fields)?.[2],
      checked: fields.includes("'toggle-state': <1>"),
    }))
  return {
    ...desktop,
    menu,
    /** A property of perch's tray item, such as IconName or Title. Undefined while the panel has no such item. */
    tray: (name) => item() && /'(.*)'/.exec(property(...item(), 'org.kde.StatusNotifierItem', name))[1],
    /** With `parent`, in that item's submenu. */
    choose(text, parent) {
      const items = menu()
      const indexOf = (words, from) => items.findIndex(({ label }, index) => index >= from && label?.includes(words))
      return callMenu('Event', items[indexOf(text, parent ? indexOf(parent, 0) : 0)].id, 'clicked', '<0>', '0')
    },
    /** Undefined while no window of that title is on the screen. */
    windowBox(title) {
      try {
        const said = run('xdotool', 'search', '--onlyvisible', '--name', `^${title}$`, 'getwindowgeometry', '--shell')
        const [id, x, y, width, height] = said.match(/-?\d+/g).map(Number)
        return { id, x, y, width, height }
      } catch {
        return undefined
      }
    },
  }
}
