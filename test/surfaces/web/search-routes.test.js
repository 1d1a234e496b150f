import { expect, test } from 'vitest'
import { contextOf } from '../../../src/daemon/services.ts'
import { Engine } from '../../../src/engine/engine.ts'
import { searchRoutes } from '../../../src/surfaces/web/search-routes.ts'
import { AT } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, DAY } from '../../support/sessions.js'

function routesOf(sandbox) {
  const routes = searchRoutes(contextOf(new Engine(sandbox.open()), expect.fail))
  return async (path) => (await routes.request(path)).json()
}

test('/sessions is a list, and /search the whole answer, which can be of one session', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'Feed the walrus', at: AT - DAY })
  addClaude(sandbox, { prompt: 'Wash the walrus' })
  const get = routesOf(sandbox)
  const found = await get('/sessions?q=walrus&limit=1')
  expect(found).toHaveLength(1)
  expect(await get('/search?q=walrus&limit=1')).toMatchObject({
    ...{ found, needles: expect.arrayContaining(['walrus']), isGuess: false, isCurrent: true, warnings: [] },
    totals: { sessions: 2 },
  })
  expect((await get(`/search?q=walrus&session=claude/${id}`)).found).toMatchObject([{ id, title: 'Feed the walrus' }])
})

test('the choices are the latest first, without hidden sessions or a detached HEAD', async () => {
  const sandbox = createSandbox()
  addClaude(sandbox, { cwd: '/a/shop', branch: 'old', at: AT - 2 * DAY })
  addClaude(sandbox, { cwd: '/b/shop', branch: 'other', at: AT - DAY })
  addClaude(sandbox, { cwd: '/a/shop', branch: 'HEAD', at: AT })
  addClaude(sandbox, { cwd: '/private', branch: 'secret' })
  sandbox.write(`${sandbox.env.PERCH_HOME}/config.json`, JSON.stringify({ hide: [{ folder: '/private' }] }))
  const get = routesOf(sandbox)
  const projects = ['/a/shop', '/b/shop'].map((path) => ({ project: 'shop', path }))
  expect(await get('/search/choices')).toEqual({ projects, branches: ['other', 'old'] })
  expect(await get('/search/choices?projectPath=/a/shop')).toEqual({ projects, branches: ['old'] })
})
