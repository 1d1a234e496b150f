/** Minutes after midnight. The hours may span midnight. */
export interface QuietHours {
  from: number
  to: number
}

export function parseQuietHours(text: string): QuietHours | undefined {
  const [from, to, ...more] = text.split(/[-–—]/).map((time) => {
    const [, hours, minutes = '0'] = /^(\d\d?)(?::([0-5]\d))?$/.exec(time.trim()) ?? []
    return Number(hours) * 60 + Number(minutes)
  })
  const isTime = (minute: number | undefined): minute is number => minute !== undefined && minute <= 24 * 60
  return isTime(from) && isTime(to) && from !== to && more.length === 0 ? { from, to } : undefined
}

export function isQuiet({ from, to }: QuietHours, minuteOfDay: number): boolean {
  return from < to ? minuteOfDay >= from && minuteOfDay < to : minuteOfDay >= from || minuteOfDay < to
}
