const duration = (ms) => (ms < 1000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(2)} s`)
const times = (ratio) => `${ratio.toFixed(2)}×`

/** The time of a yardstick. */
export function timeRow(name, { wall, cpu }) {
  return { name, measured: duration(wall), cpu: duration(cpu) }
}

/** A time as a multiple of a yardstick's. The target, if there is one, applies to wall time. */
export function ratioRow(name, time, yardstick, atMost) {
  const ratio = time.wall / yardstick.wall
  const row = { ...timeRow(name, time), ratio: times(ratio), cpuRatio: times(time.cpu / yardstick.cpu) }
  return atMost === undefined ? row : { ...row, target: `${atMost}×`, met: ratio <= atMost }
}

export function amountRow(name, amount, unit, atMost) {
  return { name, measured: `${amount.toFixed(1)}${unit}`, target: `${atMost}${unit}`, met: amount <= atMost }
}

export function formatRows(rows) {
  const header = ['', 'measured', 'ratio', 'CPU', 'CPU ratio', 'at most', '', 'goal']
  const body = rows.map(({ name, measured, ratio, cpu, cpuRatio, target, met, goal }) =>
    [name, measured, ratio, cpu, cpuRatio, target, target && (met ? 'met' : 'MISSED'), goal].map((cell) => cell ?? ''),
  )
  return formatTable(header, body)
}

/** A Markdown table that also lines up in a terminal. */
export function formatTable(header, body) {
  const widths = header.map((title, i) => Math.max(3, title.length, ...body.map((cells) => cells[i].length)))
  const pad = (cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))
  const rule = widths.map((width) => '-'.repeat(width))
  return [header, rule, ...body].map((cells) => `| ${cells.map(pad).join(' | ')} |`).join('\n')
}
