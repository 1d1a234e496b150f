import { number, parseObject, time } from '../../model/json.ts'
import { readEnd } from '../../system/files.ts'

const TAIL_BYTES = 16 * 1024

/** By the record that an orderly exit writes last, and not by the file's time, which a copy changes. 0 with none. */
export function closingTime(transcript: string): number {
  const lines = readEnd(transcript, 'tail', TAIL_BYTES).split('\n')
  const last = parseObject(lines.findLast((line) => /"type":"cost-state"|"parentUuid":/.test(line)))
  return last?.type === 'cost-state' ? (time(last.startTime) ?? 0) + (number(last.totalDuration) ?? 0) : 0
}
