import { allMatches, matchesKey, nextMatch } from '../../src/surfaces/tui/matches.ts'
import { pageOf } from '../../src/surfaces/tui/state.ts'
import { withMatch } from '../../src/surfaces/tui/update.ts'

function outcomeOf(scan) {
  for (let step = scan.next(); ; step = scan.next()) if (step.done) return step.value
}

/** The picker's state once it has found and counted the preview's matches, as it does between keys. */
export function searched(given) {
  const page = pageOf(given)
  const state = given.seek ? withMatch(given, outcomeOf(nextMatch(page, given.seek))) : given
  return page.needles.length > 0
    ? { ...state, matches: { key: matchesKey(page), places: outcomeOf(allMatches(page)) } }
    : state
}
