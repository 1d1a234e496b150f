// The built package on Windows Node, under Wine, in a prefix and a profile that are removed when the test ends:
//   const windows = createWindows()
//   windows.run('find', 'word')              the built CLI: { status, stdout, stderr }
//   windows.json('show', id)                 the same with --json, parsed; throws unless it exits 0
//   windows.exec([NODE, '-p', '1'], options) any program. Options: `input`, `cwd` and `env`
//   windows.start([NODE, script], options)   one that runs until it is stopped: { output(), ended, stop() }
//   windows.write('.claude/x.json', text)    a file in the profile, or at a Windows path. Gives the Windows path
//   windows.read(path)                       its text
//   windows.local('C:\\x')                   where this machine has a Windows path
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { tmpdir, userInfo } from 'node:os'
import { dirname, join, resolve, win32 } from 'node:path'
import { onTestFinished } from 'vitest'
import { tool } from './tools.js'

export const NODE = 'C:\\nodejs\\node.exe'
export const PACKAGE = 'C:\\perch'
export const CLI = `${PACKAGE}\\dist\\cli.js`

const ROOT = resolve(import.meta.dirname, '../../..')
const TIMEOUT_MS = 120_000

const variablesOf = (folder) => ({
  PATH: process.env.PATH,
  HOME: join(folder, 'home'),
  WINEPREFIX: join(folder, 'prefix'),
  WINEDEBUG: '-all',
  // No download of Mono or Gecko, no menu entries, and no debugger that waits after a crash.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe,winedbg.exe=',
  LANG: 'C.UTF-8',
  TZ: 'UTC',
})

/** A new prefix takes ten seconds and 700 MB, so one is kept, and the others borrow its system folder. */
function template() {
  const kept = tool(`wine-${fs.statSync('/usr/share/wine/wine.inf').mtimeMs}`)
  if (fs.existsSync(kept)) return join(kept, 'prefix')
  const folder = fs.mkdtempSync(`${kept}-`)
  const options = { env: variablesOf(folder), stdio: 'ignore' }
  fs.mkdirSync(options.env.HOME)
  execFileSync('wine', ['wineboot', '--init'], options)
  execFileSync('wine', ['winecfg', '-v', 'win10'], options)
  execFileSync('wineserver', ['--wait'], options)
  fs.rmSync(join(options.env.WINEPREFIX, 'dosdevices'), { recursive: true })
  if (fs.existsSync(kept)) fs.rmSync(folder, { recursive: true })
  else fs.renameSync(folder, kept)
  return join(kept, 'prefix')
}

/** Its only drive is C:. Wine's usual Z: would lead to every file of this machine. */
function makePrefix(prefix) {
  const source = template()
  const drive = join(prefix, 'drive_c')
  const profile = join(drive, 'users', userInfo().username)
  for (const folder of [join(prefix, 'dosdevices'), join(profile, 'Temp')]) fs.mkdirSync(folder, { recursive: true })
  for (const name of ['system.reg', 'user.reg', 'userdef.reg', '.update-timestamp'])
    fs.copyFileSync(join(source, name), join(prefix, name))
  fs.symlinkSync('../drive_c', join(prefix, 'dosdevices/c:'))
  fs.symlinkSync(join(source, 'drive_c/windows'), join(drive, 'windows'))
  fs.symlinkSync(tool('node-windows'), join(drive, 'nodejs'))
  fs.cpSync(resolve(ROOT, process.env.PERCH_DIST ?? 'dist'), join(drive, 'perch/dist'), { recursive: true })
  fs.symlinkSync(join(ROOT, 'node_modules'), join(drive, 'perch/node_modules'))
  fs.symlinkSync(tool('koffi/node_modules'), join(drive, 'node_modules'))
  return drive
}

/** `cleanUp` registers the removal; pass `afterAll` to share one between tests. `variables` reach every program. */
export function createWindows({ variables = {}, cleanUp = onTestFinished } = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'perch-wine-')))
  const env = { ...variablesOf(folder), WINEPATH: win32.dirname(NODE), ...variables }
  const home = `C:\\users\\${userInfo().username}`
  fs.mkdirSync(env.HOME)
  const drive = makePrefix(env.WINEPREFIX)
  const local = (path) => join(drive, ...win32.resolve(home, path).split('\\').slice(1))
  const server = (flag) => spawnSync('wineserver', [flag], { env, stdio: 'ignore' })
  // Otherwise each command would wait for Wine's services to start. It still ends by itself, should the test be killed.
  server('-p300')
  cleanUp(() => {
    // Ends the programs of this prefix, and no others.
    server('--kill')
    server('--wait')
    fs.rmSync(folder, { recursive: true, force: true })
  })

  let runs = 0
  /** Windows Node cannot use this system's pipes as its standard streams, so they are files. */
  function launch(how, argv, { input = '', cwd = home, env: more, ...rest } = {}) {
    const files = ['stdin', 'stdout', 'stderr'].map((name) => join(folder, `${name}-${runs}`))
    runs++
    fs.writeFileSync(files[0], input)
    const stdio = files.map((file, index) => fs.openSync(file, index === 0 ? 'r' : 'w'))
    const child = how('wine', argv, { cwd: local(cwd), env: { ...env, ...more }, stdio, ...rest })
    for (const descriptor of stdio) fs.closeSync(descriptor)
    const output = () => ({ stdout: fs.readFileSync(files[1], 'utf8'), stderr: fs.readFileSync(files[2], 'utf8') })
    return { child, output }
  }
  function exec(argv, options) {
    const { child, output } = launch(spawnSync, argv, { timeout: TIMEOUT_MS, ...options })
    if (child.error) throw child.error
    return { status: child.status, ...output() }
  }
  function start(argv, options) {
    const { child, output } = launch(spawn, argv, options)
    const ended = once(child, 'exit').then(([status, signal]) => status ?? signal)
    return { output, ended, stop: () => (child.kill('SIGKILL') ? ended : undefined) }
  }
  const runWith = (options, ...args) => exec([NODE, CLI, ...args], options)
  const put = (how) => (path, content) => {
    fs.mkdirSync(dirname(local(path)), { recursive: true })
    how(local(path), content)
    return win32.resolve(home, path)
  }
  return {
    home,
    data: `${home}\\AppData\\Local\\perch`,
    env,
    local,
    exec,
    start,
    runWith,
    run: (...args) => runWith({}, ...args),
    read: (path) => fs.readFileSync(local(path), 'utf8'),
    write: put(fs.writeFileSync),
    append: put(fs.appendFileSync),
    json(command, ...args) {
      const { status, stdout, stderr } = runWith({}, command, '--json', ...args)
      if (status !== 0) throw new Error(`perch ${command} exited ${status}: ${stderr}`)
      return JSON.parse(stdout)
    },
  }
}
