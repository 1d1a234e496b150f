import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { LIMITS } from '../../../src/model/limits.ts'
import { createSandbox } from '../../support/perch.js'
import { addClaude, addCodex, find, idsOf } from '../../support/sessions.js'

const marked = ({ snippet, highlights }) => highlights.map((range) => snippet.slice(...range))

const sandbox = createSandbox({ cleanUp: afterAll })
const everywhere = addClaude(sandbox, {
  id: 'deadbeef-1234-4333-8444-555555555555',
  title: 'Aardvark',
  prompt: 'ask the baboon',
  answer: 'The cheetah says so.',
  command: 'make dingo',
  file: '/srv/gazelle/src/echidna.ts',
  cwd: '/srv/gazelle',
  branch: 'fix/hyena',
})
const codex = addCodex(sandbox)

test.each([
  ['title', 'aardvark'],
  ['prompt', 'baboon'],
  ['reply', 'cheetah'],
  ['command', 'dingo'],
  ['path written', 'src/echidna.ts'],
  ['project', 'gazelle'],
  ['branch', 'fix/hyena'],
  ['id', everywhere.id],
  ['start of its id', 'deadbe'],
  ['source file', everywhere.path],
  ['words from several places', 'aardvark dingo hyena'],
  ['words, one of them misremembered', 'baboon cheetah xylophone'],
])('a session is found by its %s', async (_, query) => {
  const found = await find(sandbox, query)
  expect(found[0].id).toBe(everywhere.id)
  expect(found.slice(1).filter(({ missing }) => missing.length === 0)).toEqual([])
  expect(found[0].highlights).not.toEqual([])
})

test('a session is found by its client', async () => {
  expect(idsOf(await find(sandbox, 'codex'))).toEqual([codex.id])
})

test.each(['tooloutput', 'xylophone', 'the xylophone', '***'])('%s finds nothing', async (query) => {
  expect(await find(sandbox, query)).toEqual([])
})

test.each([
  ['migr', 'run the migration', 'migr'],
  ['MIGRATION', 'run the migration', 'migration'],
  ['migartion', 'run the migration', 'migration'],
  ['migraton', 'run the migration', 'migration'],
  ['migrattion', 'run the migration', 'migration'],
  ['nigration', 'run the migration', 'migration'],
  ['deploying', 'we deploy today', 'deploy'],
  ['libraries', 'the library', 'library'],
  ['invoice', 'see computeInvoiceTotal', 'Invoice'],
  ['InvoiceTotal', 'see computeInvoiceTotal', 'InvoiceTotal'],
  ['invoiceTotal', 'see invoice_total', 'invoice total'],
  ['invoice_total', 'see computeInvoiceTotal', 'InvoiceTotal'],
  ['config', 'see loadHTTPConfig', 'Config'],
  ['resume', 'mon résumé', 'résumé'],
  ['résumé', 'my resume', 'resume'],
  ['resume', 'mon résumé'.normalize('NFD'), 'résumé'],
  ['lodz', 'office in Łódź', 'Łódź'],
  ['strasse', 'die Straße ist lang', 'Straße'],
  ['lang', 'Maße… die Straße ist lang', 'lang'],
  ['istanbul', 'İİ İstanbul', 'İstanbul'],
  ['file', 'the ﬁnal ﬁle here', 'ﬁle'],
  ['ошибка', 'Ошибка сборки', 'Ошибка'],
  ['支付', '请修复支付页面的错误', '支付'],
  ['猫', '我的猫很好', '猫'],
  ['支付错误', '请修复支付页面的错误', '支付 错误'],
  ['redis', '用Redis缓存', 'Redis'],
  ['認証', 'ログインの認証を直して', '認証'],
  ['ログイン', 'ログインの認証を直して', 'ログイン'],
  ['결제', '결제를 고쳐 주세요', '결제'],
  ['결제가', '결제를 고쳐 주세요', '결제'],
  ['결제'.normalize('NFD'), '결제를 고쳐 주세요', '결제'],
  ['"cats" AND (dogs)', 'cats and dogs', 'cats dogs'],
  ['NOT ready*', 'it is not ready', 'not ready'],
  ['🐈', 'a 🐈 sat', '🐈'],
])('%s finds "%s", and marks the match', async (query, answer, match) => {
  const own = createSandbox()
  const { id } = addClaude(own, { answer })
  addClaude(own, { answer: 'something else 别的东西 다른 것' })
  const found = await find(own, query)
  expect(idsOf(found)).toEqual([id])
  expect(marked(found[0]).join(' ')).toBe(match)
})

test('the snippet is one short line around the match', async () => {
  const own = createSandbox()
  addClaude(own, { answer: `${'lorem ipsum\n'.repeat(200)}the walrus is here\n${'dolor '.repeat(200)}` })
  const [{ snippet }] = await find(own, 'walrus')
  expect(snippet).toMatch(/^….{10,50}the walrus is here.{10,130}…$/)
})

const syntax = fc.constantFrom(
  ...'" \' ( ) [ { * ^ : - + \\ % \0 \ud83d AND OR NOT NEAR words: baboon 支 を'.split(' '),
)
const anyText = fc
  .array(
    fc.oneof(syntax, fc.constant(' '), fc.string({ unit: 'binary', maxLength: 4 }), fc.string({ unit: 'grapheme' })),
  )
  .map((pieces) => pieces.join(''))

test('any text is a valid query', async () => {
  await fc.assert(
    fc.asyncProperty(anyText, async (query) => {
      expect([everywhere.id, codex.id]).toEqual(expect.arrayContaining(idsOf(await find(sandbox, query))))
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('any text that has a word finds the reply that it was copied from', async () => {
  const own = createSandbox()
  await fc.assert(
    fc.asyncProperty(anyText, async (text) => {
      const { id } = addClaude(own, { answer: `${text} walrus` })
      const found = await find(own, `${text} walrus`, { limit: '1000' })
      expect(idsOf(found)).toContain(id)
      for (const { snippet, highlights } of found) {
        expect(snippet.isWellFormed()).toBe(true)
        expect(highlights.flat().every((at) => at <= snippet.length)).toBe(true)
      }
    }),
    { seed: 1, numRuns: 80 },
  )
})

test('a query past the limit is refused', async () => {
  await expect(find(sandbox, 'x'.repeat(LIMITS.queryChars + 1))).rejects.toThrow(`at most ${LIMITS.queryChars}`)
})
