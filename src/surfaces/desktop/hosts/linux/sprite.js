// The sprite and its bubble.
import { Gdk, Gtk, say } from './session.js'

const { GdkPixbuf, GLib, Pango } = imports.gi
const Cairo = imports.cairo

const STYLE = `
.clear { background: transparent }
.bubble { background: #fffaf0; color: #292524; border: 2px solid; border-radius: 12px; padding: 0 10px }
.bubble label { font-size: 13px }
.bubble label:first-child { font-weight: bold }`

/** A pop-up bypasses the window manager, which therefore can never give it the keyboard. */
function overlay(title) {
  const window = new Gtk.Window({ type: Gtk.WindowType.POPUP, title, accept_focus: false })
  window.set_visual(window.get_screen().get_rgba_visual())
  window.get_style_context().add_class('clear')
  window.add_events(Gdk.EventMask.BUTTON_PRESS_MASK | Gdk.EventMask.BUTTON_RELEASE_MASK)
  return window
}

function place(window, { x, y, width, height }) {
  window.move(x, y)
  window.resize(width, height)
  window.show_all()
  window.get_window().raise()
}

/** A frame fitted into the box, and the part of it that takes clicks. A file that is no picture draws nothing. */
function load(path, { width, height }, scale) {
  const paint = (factor) => {
    const surface = new Cairo.ImageSurface(Cairo.Format.ARGB32, width * factor, height * factor)
    const context = new Cairo.Context(surface)
    try {
      const picture = GdkPixbuf.Pixbuf.new_from_file_at_size(path, width * factor, height * factor)
      const left = Math.round((width * factor - picture.width) / 2)
      Gdk.cairo_set_source_pixbuf(context, picture, left, height * factor - picture.height)
      context.paint()
    } catch (error) {
      printerr(error)
    }
    context.$dispose()
    return surface
  }
  const plain = paint(1)
  return { surface: scale === 1 ? plain : paint(scale), scale, outline: Gdk.cairo_region_create_from_surface(plain) }
}

function openBubble() {
  const labels = [0, 1].map(() => new Gtk.Label({ ellipsize: Pango.EllipsizeMode.END, max_width_chars: 1, xalign: 0 }))
  const box = new Gtk.Box({ orientation: Gtk.Orientation.VERTICAL })
  for (const label of labels) box.pack_start(label, true, true, 0)
  labels[0].yalign = 0.8
  labels[1].yalign = 0.2
  box.get_style_context().add_class('bubble')
  const border = new Gtk.CssProvider()
  box.get_style_context().add_provider(border, Gtk.STYLE_PROVIDER_PRIORITY_USER)
  const window = overlay('perch bubble')
  window.add(box)
  window.connect('button-release-event', () => void say({ type: 'clicked', id: 'bubble' }))
  return (bubble) => {
    if (!bubble) return window.hide()
    border.load_from_data(`.bubble { border-color: rgb(${bubble.border}) }`)
    labels[0].label = bubble.title
    labels[1].label = bubble.body
    place(window, bubble.box)
  }
}

export function openSprite() {
  const style = new Gtk.CssProvider()
  style.load_from_data(STYLE)
  Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)
  const bubble = openBubble()
  const window = overlay('perch')
  let [shown, timer, grip, corner] = [null, 0, null, null]

  window.set_app_paintable(true)
  window.add_events(Gdk.EventMask.BUTTON1_MOTION_MASK)
  window.connect('draw', (_, context) => {
    context.setOperator(Cairo.Operator.SOURCE)
    context.scale(1 / shown.scale, 1 / shown.scale)
    context.setSourceSurface(shown.surface, 0, 0)
    context.paint()
    context.$dispose()
    return true
  })
  window.connect('button-press-event', (_, event) => {
    const [, x, y] = event.get_root_coords()
    if (event.get_button()[1] === 1) grip = { x: x - corner.x, y: y - corner.y }
  })
  window.connect('motion-notify-event', (_, event) => {
    if (!grip) return
    const [, x, y] = event.get_root_coords()
    corner = { x: Math.round(x - grip.x), y: Math.round(y - grip.y) }
    window.move(corner.x, corner.y)
    bubble(null)
  })
  window.connect('button-release-event', () => {
    if (grip) say({ type: 'released', ...corner })
    grip = null
  })

  function play(frames, index) {
    shown = frames[index]
    // With no compositor, what is transparent would be black.
    window.shape_combine_region(window.get_screen().is_composited() ? null : shown.outline)
    window.input_shape_combine_region(shown.outline)
    window.queue_draw()
    const next = () => void play(frames, (index + 1) % frames.length)
    timer = frames.length > 1 ? GLib.timeout_add(GLib.PRIORITY_DEFAULT, shown.ms, next) : 0
  }

  function show(sprite) {
    if (timer) GLib.source_remove(timer)
    timer = 0
    if (!sprite) return window.hide()
    const frames = sprite.frames.map(({ path, ms }) => ({ ms, ...load(path, sprite.box, window.get_scale_factor()) }))
    if (!grip) corner = { x: sprite.box.x, y: sprite.box.y }
    window.title = sprite.title
    play(frames, 0)
    place(window, { ...sprite.box, ...corner })
    // The garbage collector cannot see how much memory the previous frames hold.
    imports.system.gc()
  }
  return { sprite: show, bubble }
}
