// The command that a client runs for each event, and the scripts that it calls. They stay beside the spool, and work
// without perch. So the command's text never changes: a client that asks for trust asks once, and one that finds it in
// two settings files runs it once.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { Failure, messageOf } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { quotePosix, quotePowerShell } from '../../model/shell.ts'
import { dataFolder, type Environment } from '../environment.ts'
import { readText } from '../files.ts'
import { OVERFLOW_MARK, ROWS, SLOTS, spoolFolder } from './folder.ts'

export interface HookOptions {
  /** The event's name, for a client whose payloads do not give it. */
  event?: string
  /** What the client runs its hooks with on Windows. `sh`, the default, is Git Bash. */
  windowsShell?: 'sh' | 'powershell' | 'cmd'
}

const MARK = 'perch-hook'

/** Prints nothing and exits 0, whatever has become of perch, its folder or the disk. */
export function hookCommand(env: Environment, client: string, options: HookOptions = {}): string {
  const { event = '', windowsShell = 'sh' } = options
  if (!/^[\w.-]+$/.test(client + event)) throw new Error(`not a plain name: ${client} ${event}`)
  const script = join(dataFolder(env), MARK)
  if (env.platform !== 'win32') return shCommand('/bin/sh', `${script}.sh`, `${client} '${event}' "$PPID"`)
  // The pids of Git Bash are not those of Windows.
  if (windowsShell === 'sh') return shCommand('sh', `${script.replaceAll('\\', '/')}.sh`, `${client} '${event}' 0`)
  if (windowsShell === 'cmd') {
    const powershell = 'powershell -NoProfile -NonInteractive -ExecutionPolicy Bypass -File'
    return `${powershell} "${script}.ps1" "${spoolFolder(env)}" ${client} ${event} >NUL 2>&1 & exit /b 0`
  }
  // A script block, since the default policy forbids running a script file.
  const block = `[scriptblock]::Create([IO.File]::ReadAllText(${quotePowerShell(`${script}.ps1`)}))`
  return `try { & (${block}) ${quotePowerShell(spoolFolder(env))} ${client} '${event}' *>$null } catch {}; exit 0`
}

/** `cat` takes what the script left unread, or the client would meet a broken pipe. */
function shCommand(shell: string, script: string, words: string): string {
  return `${shell} ${quotePosix(script)} ${words} >/dev/null 2>&1; cat >/dev/null 2>&1; exit 0`
}

/** True for any form of `hookCommand`, whichever data folder it names. */
export function isPerchHook(command: unknown): boolean {
  return typeof command === 'string' && /[/\\]perch-hook\.(sh|ps1)['"]/.test(command)
}

/** Makes the spool, and the scripts that `hookCommand` calls. Until then the command does nothing. */
export function prepareSpool(env: Environment): void {
  const scripts = { sh: SH_SCRIPT, ...(env.platform === 'win32' && { ps1: POWERSHELL_SCRIPT }) }
  try {
    mkdirSync(spoolFolder(env), { recursive: true, mode: 0o700 })
    for (const [extension, text] of Object.entries(scripts)) {
      const path = join(dataFolder(env), `${MARK}.${extension}`)
      if (readText(path) === text) continue
      // A hook may be reading the old one.
      writeFileAtomic.sync(path, text, { mode: 0o600, fsync: false })
    }
  } catch (error) {
    throw new Failure(`cannot prepare ${spoolFolder(env)}: ${messageOf(error)}`, { cause: error })
  }
}

/** Arguments: client, event, the pid that started the hook. It starts only `head` and `mv`. */
const SH_SCRIPT = `# Written by perch: puts the hook payload on stdin in the spool beside this file.
client=$1 event=$2 pid=\${3:-0} ticks= PATH=$PATH:/usr/bin:/bin
umask 077
set -Cf
cd "\${0%/*}/spool" || { mkdir "\${0%/*}/spool" && cd "\${0%/*}/spool"; } || exit

# The client is the nearest ancestor that is no shell. Not every shell can name its own parent.
if [ -r /proc/self/stat ] && [ "$3" != 0 ]; then
  pid=$PPID
  while read -r stat <"/proc/$pid/stat"; do
    set -- \${stat##*) }
    case $stat in
      *\\(sh\\)* | *\\(?sh\\)* | *\\([bd]ash\\)* | *\\(fish\\)*) pid=$2 ;;
      *) ticks=\${20}; break ;;
    esac
  done
  [ -n "$ticks" ] || pid=0
fi

slot=0
while [ $slot -lt ${SLOTS} ]; do
  name=$(($$ % ${ROWS}))-$slot slot=$((slot + 1))
  # Making the temporary file claims the name, unless its last holder has just finished.
  [ ! -e $name.json ] && true >$name.tmp && [ ! -e $name.json ] || continue
  {
    printf '{"client":"%s","event":"%s","pid":%d,"startTicks":"%s","order":%d}\\n' "$client" "$event" "$pid" "$ticks" $$ &&
      head -c ${LIMITS.hookBytes}
  } >>$name.tmp && exec mv -f $name.tmp $name.json
  exec rm -f $name.tmp
done
echo >|"\${0%/*}/${OVERFLOW_MARK}"
`

/** Arguments: the spool, client, event. */
const POWERSHELL_SCRIPT = `# Written by perch: puts the hook payload on stdin in the spool.
param($spool, $client, $hookEvent)
$ErrorActionPreference = 'Stop'
$payload = New-Object IO.MemoryStream
[Console]::OpenStandardInput().CopyTo($payload)
$header = [Text.Encoding]::UTF8.GetBytes('{"client":"' + $client + '","event":"' + $hookEvent + '"}' + [char]10)
$null = [IO.Directory]::CreateDirectory($spool)
foreach ($slot in 0..${SLOTS - 1}) {
  $name = [IO.Path]::Combine($spool, "$($PID % ${ROWS})-$slot")
  if ([IO.File]::Exists("$name.json")) { continue }
  try { $file = [IO.File]::Open("$name.tmp", 'CreateNew') } catch { continue }
  try {
    $file.Write($header, 0, $header.Length)
    $file.Write($payload.GetBuffer(), 0, [Math]::Min($payload.Length, ${LIMITS.hookBytes}))
    $file.Close()
    [IO.File]::Move("$name.tmp", "$name.json")
  } catch {
    $file.Dispose()
    [IO.File]::Delete("$name.tmp")
    # The name's last holder has just finished.
    if ([IO.File]::Exists("$name.json")) { continue }
  }
  return
}
[IO.File]::WriteAllText([IO.Path]::Combine($spool, '..', '${OVERFLOW_MARK}'), '')
`

/**
 * The start of a plugin, for a client that loads JavaScript where others run commands: an ES module's import,
 * and `spool(payload)`, which never throws and does nothing once the spool is gone.
 */
export function pluginPrelude(spool: string, client: string): string {
  return `import * as perchFs from 'node:fs'

// With its pid, this names the process also from outside a container.
let perchStartTicks
try {
  perchStartTicks = perchFs.readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ')[19]
} catch {}

let lastSpooledAt = 0
function spool(payload) {
  try {
    const header = { client: ${JSON.stringify(client)}, pid: process.pid, startTicks: perchStartTicks }
    const text = Buffer.from(JSON.stringify(header) + '\\n' + JSON.stringify(payload)).subarray(0, ${LIMITS.hookBytes})
    const row = Math.floor(Math.random() * ${ROWS})
    for (let slot = 0; slot < ${SLOTS}; slot++) {
      const name = ${JSON.stringify(spool)} + '/' + row + '-' + slot
      if (perchFs.existsSync(name + '.json') || perchFs.existsSync(name + '.tmp')) continue
      perchFs.writeFileSync(name + '.tmp', text, { flag: 'wx', mode: 0o600 })
      // Files are taken in the order of their times, and the system's own are too coarse for a burst.
      lastSpooledAt = Math.max(Date.now(), lastSpooledAt + 1)
      perchFs.utimesSync(name + '.tmp', lastSpooledAt / 1000, lastSpooledAt / 1000)
      return perchFs.renameSync(name + '.tmp', name + '.json')
    }
  } catch {}
}
`
}
