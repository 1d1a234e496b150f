import { expect, test } from 'vitest'
import { qoderwork } from '../../../src/clients/qoderwork/index.ts'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { sampled, sampleId } from '../../support/sample-home.js'
import { runSql } from '../../support/samples.js'

const START = Date.parse('2040-01-02T10:00:00Z')

test('QoderWork has several chats open in one process, by its hooks', async () => {
  const home = sampled('qoderwork')
  for (const id of [sampleId(1), sampleId(2)]) {
    const payload = payloadOf('UserPromptSubmit', { session_id: id, prompt: 'More' })
    spoolHook(home, payload, { client: 'qoderwork', pid: 50, at: START })
  }
  const open = await home.openAt(START + 1000, [{ pid: 50, name: 'QoderWork' }])
  expect(open).toMatchObject([1, 2].map(() => ({ state: 'working', resume: null, cwd: '/home/dev/code/reports' })))
})

test('QoderWork follows a rename, and an unknown database costs only the titles', async () => {
  const home = sampled('qoderwork')
  const [{ path }] = qoderwork.sources('none', () => [], home.open().env)
  await home.index()
  runSql(path, "update chats set name = 'Tidying', updated_at = updated_at + 100 where id = 'c2'")
  expect((await home.sessions())[sampleId(2)].title).toBe('Tidying')
  runSql(path, 'drop table sub_chats')
  expect((await home.index()).problems).toMatchObject([{ message: expect.stringContaining('no table sub_chats') }])
  expect(Object.keys(await home.sessions())).toHaveLength(2)
})
