import { join } from 'node:path'
import { expect, test } from 'vitest'
import { reply, typed } from '../../support/claude.js'
import { repositoryAt } from '../../support/git.js'
import { connect } from '../../support/mcp.js'
import { addWorked, wrote } from '../../support/worked.js'

const CODE = 'export const VAT_PERCENT = 19\nexport const taxOn = (cents) => (cents * VAT_PERCENT) / 100\n'

test('blame goes from a file, a line or a commit to the session, unless that is hidden', async () => {
  const { sandbox, call } = await connect()
  const { folder, write, commit } = repositoryAt(sandbox, 'shop')
  const path = join(folder, 'tax.js')
  const { id } = addWorked(sandbox, [typed('Charge tax'), wrote(path, CODE), reply('Done.')], { cwd: folder })
  write('tax.js', `${CODE}export const byHand = 'a person wrote this'\n`)
  const sha = commit('Add tax')
  const whole = await call('blame', { path })
  expect(whole).toMatchObject({
    lines: 3,
    sessions: [{ id, lines: 2, stretches: [{ from: 1, to: 2, how: 'edit', prompt: 'Charge tax' }] }],
  })
  expect(JSON.stringify(whole)).not.toContain('VAT_PERCENT')
  expect((await call('blame', { path: 'shop/tax.js', line: 3 })).sessions).toEqual([])
  expect(await call('blame', { path: folder, commit: 'HEAD' })).toMatchObject({
    sha,
    sessions: [{ id, lines: 2, how: 'edit' }],
  })

  await expect(call('blame')).rejects.toThrow("give a file's path, or a commit")
  await expect(call('blame', { path, line: 9 })).rejects.toThrow('there is no line 9')
  await expect(call('blame', { path: folder, commit: '--all' })).rejects.toThrow('names no one commit')
  sandbox.write('perch-data/config.json', JSON.stringify({ hide: [{ folder }] }))
  for (const question of [{ path }, { path: folder, commit: sha }]) {
    expect((await call('blame', question)).sessions).toEqual([])
  }
})
