// The cat's share of the fault tests, for test/support/faults.js.
import { petReport } from '../../../src/features/pet/report.ts'

/** So that a whole generated history counts. */
export function ageCat(store) {
  store.run('UPDATE pet SET start_at = ?', Date.UTC(2025, 0))
}

/** What no fault may change. */
export function catAnswers(perch) {
  const { energy, level, days } = petReport(perch, [])
  const sql = 'SELECT total(turns) AS turns, total(working_ms) AS workingMs, max(peak) AS peak FROM pet_slots'
  return { pet: { energy, level, days }, earned: perch.store.get(sql) }
}
