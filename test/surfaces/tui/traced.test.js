import { expect, onTestFinished, test, vi } from 'vitest'
import { withTracedCommits } from '../../../src/surfaces/tui/traced.ts'

test('a key never waits for git, which is asked once typing pauses', async () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const [maker, mention] = ['commit', 'prompt'].map((matchedIn) => ({ client: 'claude', id: matchedIn, matchedIn }))
  const known = { search: async () => ({ found: [mention], mayFindMore: true, totals: { sessions: 1 } }) }
  const [trace, onTraced] = [vi.fn(async () => ({ found: [maker, mention] })), vi.fn()]
  const { search } = withTracedCommits(known, trace, onTraced)
  for (const query of ['3f9c2ab', '3f9c2ab4', '3f9c2ab4']) {
    expect((await search({ query, cached: true })).found).toEqual([mention])
  }
  await vi.runAllTimersAsync()
  expect([trace.mock.calls, onTraced.mock.calls]).toEqual([[[{ query: '3f9c2ab4', cached: false }]], [[]]])
  expect(await search({ query: '3f9c2ab4', cached: true })).toMatchObject({
    found: [maker, mention],
    totals: { sessions: 2 },
  })
})
