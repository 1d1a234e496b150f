// Preloaded with `node --require`: reports the peak resident memory of the whole process, worker threads included.
const { readFileSync, writeSync } = require('node:fs')

/** On Linux `maxRSS` starts at the size of the process that spawned this one. */
function peakKibibytes() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS
  return Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync('/proc/self/status', 'utf8'))[1])
}

if (require('node:worker_threads').isMainThread) {
  process.on('exit', () => writeSync(2, `peak-bytes=${peakKibibytes() * 1024}\n`))
}
