// The programs that put an event in the spool without perch. Each stays beside the spool, and outlives an upgrade.
import { LIMITS } from '../../model/limits.ts'
import { OVERFLOW_MARK, ROWS, SLOTS } from './layout.ts'

/** Arguments: client, event, the pid that started the hook. It starts only `head` and `mv`. */
export const SH_SCRIPT = `# Written by perch: puts the hook payload on stdin in the spool beside this file.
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
export const POWERSHELL_SCRIPT = `# Written by perch: puts the hook payload on stdin in the spool.
param($spool, $client, $hookEvent)
$ErrorActionPreference = 'Stop'
$payload = New-Object IO.MemoryStream
[Console]::OpenStandardInput().CopyTo($payload)
$header = [Text.Encoding]::UTF8.GetBytes('{"client":"' + $client + '","event":"' + $hookEvent + '"}' + [char]10)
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
  }
  break
}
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
