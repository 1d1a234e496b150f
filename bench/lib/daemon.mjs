import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Runs `measure(pid, address)` while the workspace's daemon is up, with its index made. */
export async function withDaemon({ data, perch, perchJson }, measure) {
  const run = ({ argv: [program, ...args], env }) => execFileSync(program, args, { env, cwd: env.HOME })
  perchJson('index')
  const printed = run(perch('start', '--no-desktop', '--port', '0')).toString()
  try {
    const { pid } = JSON.parse(readFileSync(join(data, 'daemon.json'), 'utf8'))
    return await measure(pid, new URL(printed.match(/http:\S+/)[0]))
  } finally {
    run(perch('stop'))
  }
}

/** Linux only. */
export function usageOf(pid) {
  const read = (file) => readFileSync(`/proc/${pid}/${file}`, 'utf8')
  const threads = readdirSync(`/proc/${pid}/task`)
  return {
    cpuMs: threads.reduce((sum, thread) => sum + Number.parseInt(read(`task/${thread}/schedstat`), 10) / 1e6, 0),
    megabytes: (Number(read('status').match(/VmRSS:\s*(\d+)/)[1]) * 1024) / 1e6,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
  }
}
