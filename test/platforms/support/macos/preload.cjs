// For NODE_OPTIONS=--require: makes the built perch take this Linux machine for a Mac. Other Node programs that inherit
// it, such as the clients, are left alone. MACOS_STAND_INS names the folder that `install` made.
const childProcess = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const { basename, dirname, join } = require('node:path')

const folder = process.env.MACOS_STAND_INS
const script = process.argv[1] && fs.existsSync(process.argv[1]) && fs.realpathSync(process.argv[1])

if (folder && script && fs.existsSync(join(dirname(script), 'build.json'))) {
  Object.defineProperty(process, 'platform', { value: 'darwin' })
  // The SQLite addon picks its binary by this.
  os.platform = () => 'linux'
  redirectPrograms()
  showTerminals()
  hideNamespaces()
}

/** The real clients know that they are on Linux, and record its pid namespace. To a Mac that would be another machine. */
function hideNamespaces() {
  const { parse } = JSON
  JSON.parse = (...args) => {
    const value = parse(...args)
    if (value?.pidDomain) value.pidDomain = 'darwin'
    if (value?.pidNs) delete value.pidNs
    return value
  }
}

/** Logs each start in `programs.log`. A stand-in takes the place of the system's program, whatever the PATH. */
function redirectPrograms() {
  for (const method of ['spawn', 'spawnSync', 'execFile', 'execFileSync']) {
    const real = childProcess[method]
    childProcess[method] = (program, ...rest) => {
      const [name, args] = [basename(program), Array.isArray(rest[0]) ? rest[0] : []]
      fs.appendFileSync(join(folder, 'programs.log'), `${JSON.stringify({ by: process.pid, name, args })}\n`)
      const fault = join(folder, `${name}.fault`)
      if (fs.existsSync(fault) && fs.readFileSync(fault, 'utf8').trim() === 'missing')
        return real(join(folder, 'missing', name), ...rest)
      return real(['ps', 'lsof', 'mount'].includes(name) ? join(folder, name) : program, ...rest)
    }
  }
}

/** /dev/pts/N is also /dev/ttys00N. Linux moves its times once in 8 s, so any moment of that span may be the last use. */
function showTerminals() {
  const { readdirSync, statSync } = fs
  fs.readdirSync = (path, options) => {
    if (path !== '/dev') return readdirSync(path, options)
    const nameOf = (number) => (/^\d+$/.test(number) ? `ttys${number.padStart(3, '0')}` : number)
    const isShown = (entry) =>
      !fs.existsSync(join(folder, 'private')) || fs.existsSync(join(folder, `pts-${entry.name ?? entry}`))
    return readdirSync('/dev/pts', options)
      .filter(isShown)
      .map((entry) => (typeof entry === 'string' ? nameOf(entry) : Object.assign(entry, { name: nameOf(entry.name) })))
  }
  fs.statSync = (path, options) => {
    const number = /^\/dev\/(?:ttys|pts\/)(\d+)$/.exec(path)?.[1]
    if (number === undefined) return statSync(path, options)
    const stats = statSync(`/dev/pts/${Number(number)}`, options)
    for (const key of stats ? ['atimeMs', 'mtimeMs'] : [])
      stats[key] = Math.min(Date.now(), stats[key] - (stats[key] % 8000) + 8000)
    return stats
  }
}
