import { cpSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { build } from 'rolldown'
import { expect, test } from 'vitest'
import { root } from '../../scripts/lib/checkout.mjs'
import { MIGRATIONS } from '../../src/engine/store/schema.ts'
import { Store } from '../../src/engine/store/store.ts'
import { answersOf, generatedHome, PATIENCE, start, withFolder, withStore } from '../support/faults.js'
import { payloadOf, spoolHook } from '../support/hooks.js'
import { IS_LONG } from '../support/perch.js'

const KILLS = IS_LONG ? { index: 100, spool: 60, migration: 40 } : { index: 5, spool: 4, migration: 3 }

/**
 * Runs `begin(round)` to its end once, to learn how long it takes. Then runs it again and again, killed at a random
 * moment of that time, until so many kills have landed. After a run that ends by itself, `check` closes the round.
 */
async function killRepeatedly(kills, begin, check) {
  const shares = fc.sample(fc.integer({ min: 10, max: 100 }), { seed: 8, numRuns: 10_000, unbiased: true })
  let run = begin(0)
  const startedAt = performance.now()
  await run().ended
  const takesMs = performance.now() - startedAt
  check(0)
  for (let round = 1, landed = 0; landed < kills; round++) {
    run = begin(round)
    for (let again = 0; again < 3 && landed < kills; again++) {
      const { child, ended } = run()
      await Promise.race([ended, sleep((takesMs * shares.pop()) / 100)])
      child.kill('SIGKILL')
      if (!(await ended).signal) break
      landed++
    }
    expect(await run().ended).toMatchObject({ status: 0, stderr: '' })
    check(round)
  }
}

function againstTheFirst(current) {
  let expected
  return (round) => {
    const answers = answersOf(current())
    expected ??= answers
    expect(answers.earned.turns).toBeGreaterThan(0)
    expect(answers, `round ${round}`).toEqual(expected)
    rmSync(current().env.PERCH_HOME, { recursive: true })
  }
}

test('kills while indexing or rebuilding lose nothing and double nothing', PATIENCE, async () => {
  const home = generatedHome({ sessions: IS_LONG ? 400 : 60 })
  let sandbox
  const begin = (round) => {
    sandbox = withStore(home, `store-${round}`)
    if (round % 2 === 0) return () => start(sandbox, ['index'])
    sandbox.run('index')
    const flags = ['--rebuild']
    return () => start(sandbox, ['index', ...flags.splice(0)])
  }
  await killRepeatedly(
    KILLS.index,
    begin,
    againstTheFirst(() => sandbox),
  )
})

test('nor do kills while the spool is read', PATIENCE, async () => {
  const home = generatedHome({ sessions: 0 })
  let sandbox
  const begin = (round) => {
    sandbox = withStore(home, `store-${round}`)
    for (let turn = 0; turn < 600; turn++) {
      const [session_id, at] = [`hooked-${turn % 7}`, Date.UTC(2026, 5) + turn * 60_000]
      spoolHook(sandbox, payloadOf('UserPromptSubmit', { session_id, prompt: `turn ${turn}` }), { at })
      spoolHook(sandbox, payloadOf('Stop', { session_id }), { at: at + 30_000 })
    }
    return () => start(sandbox, ['index'])
  }
  const compare = againstTheFirst(() => sandbox)
  await killRepeatedly(KILLS.spool, begin, (round) => {
    expect(readdirSync(join(sandbox.env.PERCH_HOME, 'spool'))).toEqual([])
    compare(round)
  })
})

test('a migration that is killed is made once, after a whole backup', PATIENCE, async () => {
  const home = generatedHome()
  const indexed = withStore(home, 'indexed')
  indexed.run('index')
  const expected = answersOf(indexed)
  const later = [
    ...MIGRATIONS,
    `UPDATE sessions SET seen_at = seen_at + 1; CREATE TABLE later AS
      WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted LIMIT 500000) SELECT n FROM counted`,
  ]
  const program = join(root, 'node_modules/.cache', `perch-migrate-${process.pid}.cjs`)
  const source = `import { Store } from ${JSON.stringify(join(root, 'src/engine/store/store.ts'))}
    new Store(process.env.PERCH_HOME, [], ${JSON.stringify(later)}).close()`
  const input = home.write('migrate.mjs', source)
  await build({ input, platform: 'node', external: [/sqlite/], output: { file: program, format: 'cjs' } })

  const sandbox = withFolder(home, 'migrated')
  const folder = sandbox.env.PERCH_HOME
  const begin = () => {
    rmSync(folder, { recursive: true, force: true })
    cpSync(join(indexed.env.PERCH_HOME, 'perch.db'), join(folder, 'perch.db'))
    return () => start(sandbox, [], program)
  }
  await killRepeatedly(KILLS.migration, begin, (round) => {
    const store = new Store(folder, [], later)
    expect(store.all('SELECT DISTINCT seen_at AS times FROM sessions')).toEqual([{ times: 1 }])
    expect(store.value('SELECT count(*) FROM later')).toBe(500_000)
    store.close()
    const restored = withFolder(home, `restored-${round}`)
    cpSync(join(folder, `perch.db.format-${MIGRATIONS.length}`), join(restored.env.PERCH_HOME, 'perch.db'))
    expect(answersOf(restored)).toEqual(expected)
  }).finally(() => rmSync(program))
})
