// Stands in for osascript, open, lsappinfo and ioreg. `desktop` is plain data, which they read and change:
//   apps     by bundle id, those installed: { isRunning, permission, version, windows: [{ id, selected, tabs }] }
//            `permission` is `granted` (the default), `refused`, `unanswered`, or `allowed late`, with `answerMs`
//   front    a bundle id
//   and what happened: launched, prompts, notifications, addresses, and each app's `opened`
import { runInNewContext } from 'node:vm'
import { fail, runAppleScript, ScriptError } from './applescript.js'
import { dictionaryOf } from './mac-dictionaries.js'

const EVENT_TIMEOUT_MS = 120_000
const note = (desktop, key, value) => void Object.assign(desktop, { [key]: [...(desktop[key] ?? []), value] })

/** Gives `{ status, stdout, stderr, takesMs }`. */
export function runOnMac(desktop, [program, ...args], input = '') {
  const outcome = { status: 0, stdout: '', stderr: '', takesMs: 0 }
  try {
    const printed = PROGRAMS[program](desktop, args, input, outcome)
    return { ...outcome, stdout: printed === undefined ? '' : `${printed}\n` }
  } catch (error) {
    return { ...outcome, status: 1, stderr: `${error.message}\n` }
  }
}

function launch(desktop, id) {
  if (desktop.apps[id].isRunning !== false) return
  desktop.apps[id].isRunning = true
  note(desktop, 'launched', id)
}

function application(desktop, id, outcome) {
  const app = desktop.apps[id]
  if (!app) throw new ScriptError(-1728, `Can’t get application id "${id}".`, 'syntax')
  const { properties, setters = {}, commands, otherTerms } = dictionaryOf(id, app.version)
  function send() {
    launch(desktop, id)
    if (app.permission === 'unanswered' || app.permission === 'allowed late') {
      note(desktop, 'prompts', id)
      outcome.takesMs = app.answerMs ?? EVENT_TIMEOUT_MS
      if (app.permission === 'unanswered') fail(-1712, 'AppleEvent timed out.')
      app.permission = 'granted'
    }
    if (app.permission === 'refused') fail(-1743, 'Keine Berechtigung zum Senden von Apple-Events.')
  }
  const kindOf = (object) => object?.kind ?? 'application'
  const classes = [...Object.entries(properties), ...Object.entries(setters)]
  const bound = ({ on, parameters, run }) => ({
    parameters,
    run: (direct, given) =>
      !on || on.includes(kindOf(direct)) ? run(app, direct, given) : fail(-1708, 'It doesn’t understand the message.'),
  })
  return {
    send,
    isRunning: () => app.isRunning !== false,
    terms: [...classes.flatMap(([kind, own]) => [kind, ...Object.keys(own)]), ...otherTerms.split(' ')],
    commands: Object.fromEntries(Object.entries(commands).map(([name, command]) => [name, bound(command)])),
    get(object, name) {
      send()
      return properties[kindOf(object)]?.[name]?.(object, app) ?? fail(-1728, `Can’t get ${name}.`)
    },
    set(object, name, value) {
      send()
      const setter = setters[kindOf(object)]?.[name] ?? fail(-10006, `Can’t set ${name}.`)
      setter(object, app, value)
    },
  }
}

/** The one call that perch makes through the Objective-C bridge outside its host. */
function runJavaScript(desktop, source, argv) {
  const $ = {}
  const determine = ({ id }, _class, _event, mayAsk) => {
    const app = desktop.apps[id]
    if (!app || app.isRunning === false) return -600
    const status = { granted: 0, refused: -1743 }[app.permission ?? 'granted'] ?? -1744
    if (mayAsk && status === -1744) note(desktop, 'prompts', id)
    return status
  }
  const ObjC = {
    import(name) {
      if (name !== 'Foundation') return
      $.NSAppleEventDescriptor = { descriptorWithBundleIdentifier: (id) => ({ aeDesc: { id } }) }
    },
    bindFunction(name) {
      if (name === 'AEDeterminePermissionToAutomateTarget') $[name] = determine
    },
  }
  return runInNewContext(`${source}\nrun`, { $, ObjC })(argv)
}

function osascript(desktop, args, input, outcome) {
  const options = { e: [], l: [], s: [] }
  // As getopt does: a value that begins with a dash is an option until `--` or the first that does not.
  while (/^-./.test(args[0] ?? '')) {
    const word = args.shift()
    if (word === '--') break
    if (!options[word[1]]) throw new Error(`osascript: illegal option -- ${word[1]}`)
    options[word[1]].push(word.slice(2) || args.shift())
  }
  if (options.e.length === 0 && (args.shift() ?? '-') !== '-') throw new Error('osascript: no window server here')
  const source = options.e.length > 0 ? options.e.join('\n') : input
  if (options.l[0] === 'JavaScript') return runJavaScript(desktop, source, args)
  const additions = {
    'display notification': {
      parameters: ['with title', 'subtitle', 'sound name'],
      run: (body, given) =>
        note(desktop, 'notifications', { title: given['with title'], body, sound: given['sound name'] }),
    },
    'open location': { run: (address) => note(desktop, 'addresses', address) },
  }
  const result = runAppleScript(source, args, { additions, application: (id) => application(desktop, id, outcome) })
  return result?.kind ?? result
}

function open(desktop, [flag, id]) {
  if (flag !== '-b' || !desktop.apps[id]) throw new Error(`Unable to find application with bundle identifier ${id}`)
  launch(desktop, id)
  desktop.front = id
}

/** macOS 14.0 could print a serial number without its second 0x, and then not take it. 27 renamed the key. */
function lsappinfo(desktop, args) {
  const running = Object.keys(desktop.apps).filter((id) => desktop.apps[id].isRunning !== false)
  const serial = (id, prefix = '0x') => `ASN:0x0-${prefix}${running.indexOf(id) + 1}a01a:`
  const [verb, last] = [args.slice(0, -1).join(' '), args.at(-1)]
  if (last === 'front') return desktop.front ? serial(desktop.front, desktop.release === 14 ? '' : '0x') : '[ NULL ]'
  const id = running.find((each) => last === (verb === 'find' ? `bundleid=${each}` : serial(each)))
  if (verb === 'find') return id && `${serial(id).slice(0, -1)}-"Name":`
  if (verb !== 'info -only bundleid') throw new Error(`lsappinfo: unknown command ${verb}`)
  return id && `${desktop.release === 27 ? 'bundleID' : '"CFBundleIdentifier"'}="${id}"`
}

const ioreg = ({ idleMs = 0 }) =>
  `+-o IOHIDSystem  <class IOHIDSystem>\n    {\n      "HIDIdleTime" = ${idleMs * 1e6}\n    }`

export const PROGRAMS = { osascript, open, lsappinfo, ioreg }
