// The line to the daemon, and the libraries. Loading this ends the host if it cannot run here.
const { GLib, Gio } = imports.gi
const CANNOT_RUN = 3

const output = Gio.UnixOutputStream.new(1, false)

export function say(report) {
  output.write_all(`${JSON.stringify(report)}\n`, null)
}

/** Ends the host when the daemon's end closes. */
export function listen(take, input = new Gio.DataInputStream({ base_stream: Gio.UnixInputStream.new(0, false) })) {
  input.read_line_async(GLib.PRIORITY_DEFAULT, null, (_, result) => {
    try {
      const [line] = input.read_line_finish_utf8(result)
      if (line === null) return Gtk.main_quit()
      take(JSON.parse(line))
      listen(take, input)
    } catch (error) {
      printerr(error)
      Gtk.main_quit()
    }
  })
}

function library(name, version) {
  try {
    imports.gi.versions[name] = version
    return imports.gi[name]
  } catch {
    return undefined
  }
}

function giveUp(what) {
  say({ type: 'missing', what })
  imports.system.exit(CANNOT_RUN)
}

GLib.set_prgname('perch')
export const Gdk = library('Gdk', '3.0')
export const Gtk = library('Gtk', '3.0')
if (!Gtk) giveUp('gtk')
if (!Gtk.init_check(null)[0]) giveUp('display')
export const Indicators = library('AyatanaAppIndicator3', '0.1') ?? library('AppIndicator3', '0.1')
