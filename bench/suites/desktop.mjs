// The Linux host with tray and cat, under Xvfb. An idle process stands in for a client that works.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { openPanelDesktop } from '../../scripts/lib/panel-desktop.mjs'
import { openStandIns } from '../../scripts/lib/stand-ins.mjs'
import { amountRow } from '../lib/rows.mjs'

/** Longer than a resting cat moves. */
const SETTLE_MS = 8000
const WATCH_MS = 15_000

async function coreShare(pid) {
  const ticks = () => {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13)
    return Number(user) + Number(system)
  }
  await sleep(SETTLE_MS)
  const before = ticks()
  await sleep(WATCH_MS)
  // A tick is a hundredth of a second, so ticks a second are per cent.
  return (ticks() - before) / (WATCH_MS / 1000)
}

export default async function desktop({ home, perch, perchJson }) {
  if (['gjs', 'xfce4-panel'].some((program) => spawnSync(program, ['--version']).error)) {
    return [{ name: 'tray and cat', measured: 'needs gjs and xfce4-panel' }]
  }
  const [session] = perchJson('find', '--client', 'claude', '--limit', '1')
  const screen = await openPanelDesktop()
  const { argv, env } = perch('start', '--foreground', '--port', '0')
  const options = { cwd: home, env: { ...env, ...screen.variables }, stdio: ['ignore', 'pipe', 'inherit'] }
  const daemon = spawn(argv[0], argv.slice(1), options)
  const exited = once(daemon, 'exit')
  try {
    await once(daemon.stdout, 'data')
    const host = screen.run('pgrep', '-P', String(daemon.pid), 'gjs')
    async function shareWhile(group) {
      const share = await coreShare(host)
      const isShown = screen.windowBox('perch cat') && screen.tray('IconName')?.includes(group)
      if (!isShown) throw new Error(`the tray and the cat do not show "${group}"`)
      return share
    }
    const rows = [amountRow('tray and cat at rest, of one core', await shareWhile('idle'), '%', 0.2)]
    for (const [status, group] of Object.entries({ busy: 'working', waiting: 'waiting' })) {
      const close = await openStandIns(home, [{ ...session, status }])
      rows.push(amountRow(`animating, a session ${group}`, await shareWhile(group).finally(close), '%', 2))
    }
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${host}/status`, 'utf8'))[1]
    return [...rows, amountRow('their peak resident memory', (peak * 1024) / 1e6, ' MB', 80)]
  } finally {
    daemon.kill()
    await exited
    await screen.close()
  }
}
