import { renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { CART, createShop, createWorkshop, TAX, text } from '../../support/blame.js'

const ROUNDED = '  const rounded = Math.round(sum)\n'
const addRounding = (agent) => agent.edit('cart.js', '  return sum', `${ROUNDED}  return sum`)

describe('a credit survives', () => {
  test('from untracked, to staged, to a commit by the person', async () => {
    const { shop, agent } = createShop()
    agent('a').write('tax.js', TAX)
    addRounding(agent('b'))
    for (const step of [() => {}, () => shop.git('add', '-A'), () => shop.commit()]) {
      step()
      expect([await shop.blame('tax.js'), await shop.blame('cart.js')]).toEqual(['aaaaa', '..b..'])
    }
    expect(await shop.blameCommit('HEAD')).toEqual(['a 5', 'b 1'])
  })

  test('an amend, a rebase and a squash', async () => {
    const { shop, agent } = createShop()
    shop.git('checkout', '-b', 'tax')
    addRounding(agent('a'))
    shop.commit()
    agent('b').write('tax.js', TAX)
    shop.git('add', '-A')
    shop.git('commit', '--amend', '--no-edit')
    agent('c').edit('tax.js', '19', '21')
    shop.commit()
    shop.git('checkout', 'main')
    shop.change('cart.js', 'export', '// Sums a basket.\nexport')
    shop.commit()
    shop.git('rebase', 'main', 'tax')
    expect([await shop.blame('tax.js'), await shop.blame('cart.js')]).toEqual(['cbbbb', '...a..'])
    expect(await shop.blameCommit('HEAD~')).toEqual(['b 5', 'a 1'])
    shop.git('checkout', 'main')
    shop.git('merge', '--squash', 'tax')
    shop.commit()
    expect([await shop.blame('tax.js'), await shop.blame('cart.js')]).toEqual(['cbbbb', '...a..'])
  })

  test('a re-indent and CRLF, by the person or by another session', async () => {
    const { shop, agent } = createShop()
    agent('a').write('tax.js', TAX)
    agent('b').edit('tax.js', '  return', '      return')
    shop.commit()
    shop.change('tax.js', /\n/g, '\r\n')
    shop.change('tax.js', / {6}/, '\t')
    expect(await shop.blame('tax.js')).toBe('aaaaa')
    shop.commit()
    expect(await shop.blame('tax.js')).toBe('aaaaa')
    expect(await shop.blameCommit('HEAD')).toEqual([])
  })

  test.each([true, false])(
    'a rename that is not staged, then staged, then committed (in git before: %s)',
    async (isKnown) => {
      const { shop, agent } = createShop()
      agent('a').write('tax.js', TAX)
      if (isKnown) shop.commit()
      renameSync(join(shop.folder, 'tax.js'), join(shop.folder, 'vat "é".js'))
      for (const step of [() => {}, () => shop.git('add', '-A'), () => shop.commit()]) {
        step()
        expect(await shop.blame('vat "é".js')).toBe('aaaaa')
      }
      expect(await shop.blameCommit('HEAD')).toEqual(isKnown ? [] : ['a 5'])
    },
  )

  test('a move within the file, which adds nothing', async () => {
    const { shop, agent } = createShop()
    const [first, rest] = ['const DEFAULT_CURRENCY = "EUR"\n', CART + CART.replaceAll('sum', 'all')]
    shop.write('cart.js', rest)
    shop.commit()
    agent('a').write('cart.js', first + rest)
    shop.commit()
    shop.write('cart.js', rest + first)
    shop.commit()
    expect(await shop.blame('cart.js')).toBe('........a')
    expect(await shop.blameCommit('HEAD')).toEqual([])
  })

  test('a merge that has lines of its own', async () => {
    const { shop, agent } = createShop()
    shop.git('checkout', '-b', 'tax')
    agent('a').write('tax.js', TAX)
    shop.commit()
    shop.git('checkout', 'main')
    shop.git('merge', '--no-ff', '--no-commit', 'tax')
    addRounding(agent('b'))
    shop.commit()
    expect(await shop.blameCommit('HEAD')).toEqual(['b 1'])
    expect([await shop.blame('tax.js'), await shop.blame('cart.js')]).toEqual(['aaaaa', '..b..'])
  })

  test('masking', async () => {
    const { shop, agent } = createShop()
    agent('a').write('keys.js', text('const region = "eu-west"', `const token = "ghp_${'a1B2c3'.repeat(6)}"`))
    expect((await shop.lines('keys.js')).map(({ how }) => how)).toEqual(['edit', 'likely'])
  })

  test.each([true, false])('with no commit yet (in a repository: %s)', async (isRepository) => {
    const { repository, session } = createWorkshop()
    const notes = repository('notes', { exists: !isRepository })
    session('a', notes.folder).write('tax.js', TAX)
    notes.change('tax.js', '19', '7')
    expect(await notes.blame('tax.js')).toBe('.aaaa')
  })
})

describe("a person's line stays theirs", () => {
  test('when a session writes the whole file again, also after a rebase and a squash', async () => {
    const { shop, agent } = createShop()
    shop.git('checkout', '-b', 'tax')
    shop.write('tax.js', TAX)
    shop.commit()
    agent('a').overwrite('tax.js', `// Value added tax.\n${TAX}`)
    expect(await shop.blame('tax.js')).toBe('a.....')
    shop.commit()
    shop.git('checkout', 'main')
    shop.commit()
    shop.git('rebase', 'main', 'tax')
    expect(await shop.blame('tax.js')).toBe('a.....')
    shop.git('checkout', 'main')
    shop.git('merge', '--squash', 'tax')
    shop.git('branch', '-D', 'tax')
    shop.commit()
    expect(await shop.blame('tax.js')).toBe('a.....')
  })

  test('when it is not committed, and a session edits beside it, moves it, indents it or writes it again', async () => {
    const { shop, agent } = createShop()
    shop.write('tax.js', TAX)
    const a = agent('a')
    a.edit('tax.js', '  return', '  checkAmount(amount)\n    return')
    a.edit('tax.js', 'const RATE = 19\n', '')
    a.edit('tax.js', '}\n', '}\nconst RATE = 19\n')
    expect(await shop.blame('tax.js')).toBe('..a...')
    agent('b').overwrite('tax.js', `// Value added tax.\n${TAX.replace('  return', '  checkAmount(amount)\n  return')}`)
    expect(await shop.blame('tax.js')).toBe('b...a..')
  })

  test('when an edit or a command with that very line was denied or failed', async () => {
    const { shop, agent } = createShop()
    const a = agent('a')
    a.failToEdit(
      'cart.js',
      '  return sum',
      `${ROUNDED}  return sum`,
      "The user doesn't want to proceed with this tool use.",
    )
    a.failToEdit(
      'cart.js',
      '  return',
      `${ROUNDED}  return`,
      '<tool_use_error>String to replace not found</tool_use_error>',
    )
    a.run(`echo '${ROUNDED.trim()}' >> cart.js`, () => 'Read-only file system', true)
    shop.change('cart.js', '  return sum', `${ROUNDED}  return sum`)
    expect(await shop.blame('cart.js')).toBe('.....')
  })

  test("when they change a session's line and restore it", async () => {
    const { shop, agent } = createShop()
    agent('a').write('tax.js', TAX)
    shop.commit()
    shop.change('tax.js', '19', '21')
    shop.commit()
    shop.change('tax.js', '21', '19')
    expect(await shop.blame('tax.js')).toBe('.aaaa')
    shop.commit()
    expect(await shop.blame('tax.js')).toBe('.aaaa')
    expect(await shop.blameCommit('HEAD')).toEqual([])
  })

  test('when they put back what a session had replaced, or copy its line', async () => {
    const { shop, agent } = createShop()
    agent('a').write('tax.js', TAX)
    agent('b').edit('tax.js', '19', '21')
    shop.change('tax.js', '21', '19')
    shop.change('tax.js', /$/, text('function vat(amount) {', '  return (amount * RATE) / 100', '}'))
    expect(await shop.blame('tax.js')).toBe('.aaaa...')
  })

  test('when it is a common line, or one line of an edit that was thrown away', async () => {
    const { shop, agent } = createShop()
    const lookUp = text(
      "import { readFileSync } from 'node:fs'",
      'function priceOf(item, catalogue, fallback) {',
      '  if (!catalogue.has(item.sku) && !fallback) {',
      '    return null',
      '  }',
      '}',
    )
    agent('a').edit('cart.js', 'export', `${lookUp}export`)
    expect(await shop.blame('cart.js')).toBe('aaaaaa....')
    shop.git('checkout', 'cart.js')
    shop.change('cart.js', 'export', `${lookUp.split('\n')[0]}\nexport`)
    shop.change('cart.js', '  return sum', '  if (isEmpty(items)) {\n    return null\n  }\n  return sum')
    expect(await shop.blame('cart.js')).toBe('........')
  })

  test('when it equals a line that was left out of the commit of an edit', async () => {
    const { shop, agent } = createShop()
    const logging = '  console.log(JSON.stringify(arguments))\n'
    agent('a').write('tax.js', TAX.replace('  return', `${logging}  return`))
    shop.write('tax.js', TAX)
    shop.commit()
    shop.change('tax.js', /$/, `function vatOn(amount) {\n${logging}}\n`)
    expect(await shop.blame('tax.js')).toBe('aaaaa...')
    // In its own place, it is the rest of an edit that was committed in part.
    shop.write('tax.js', TAX.replace('  return', `${logging}  return`))
    expect(await shop.blame('tax.js')).toBe('aaaaaa')
  })

  test("when they copy a session's file", async () => {
    const { shop, agent } = createShop()
    agent('a').write('tax.js', TAX)
    shop.write('old/tax.js', TAX)
    expect(await shop.blame('old/tax.js')).toBe('.....')
    shop.commit()
    expect(await shop.blameCommit('HEAD')).toEqual(['a 5'])
  })

  test('when it is on a branch, and a session writes the same on another', async () => {
    const { shop, agent } = createShop()
    const fee = text('function feeOn(amount) {', '  return amount * FEE_SHARE', '}')
    shop.git('checkout', '-b', 'person')
    shop.write('cart.js', fee + CART)
    shop.commit()
    shop.git('checkout', '-b', 'agent', 'main')
    agent('a').edit('cart.js', 'export', `${fee}// Sums a basket, with no fee.\nexport`)
    shop.commit()
    expect(await shop.blame('cart.js')).toBe('...a....')
    shop.git('checkout', 'main')
    shop.git('merge', '--squash', 'person')
    shop.commit()
    expect([await shop.blame('cart.js'), await shop.blameCommit('HEAD')]).toEqual(['.......', []])
  })

  test.each([
    ['a line', '  notifyReader(reader)\n', '.a.a.'],
    ['a block', '  for (const loan of loans) {\n    notifyReader(loan)\n  }\n', '.a...a.'],
  ])('when it is a closing brace, and a session wraps %s above it', async (_, body, expected) => {
    const { shop, agent } = createShop()
    shop.write('nag.js', `export function nag(reader) {\n${body}}\n`)
    shop.commit()
    agent('a').edit('nag.js', body, `  if (reader.active) {\n${body.replace(/^(?=.)/gm, '  ')}  }\n`)
    expect(await shop.blame('nag.js')).toBe(expected)
    shop.commit()
    expect(await shop.blame('nag.js')).toBe(expected)
  })

  test('when a session commits it', async () => {
    const { shop, agent } = createShop()
    shop.write('tax.js', TAX)
    agent('a').run('git add -A && git commit -m Tax', () => `[main ${shop.commit('Tax').slice(0, 7)}] Tax`)
    expect(await shop.blameCommit('HEAD')).toEqual([])
  })
})

describe('a write of a whole file is only likely', () => {
  const [MINE, THEIRS] = ['export const deskStaff = rosterFor(1)\n', 'export const deskPhone = extension(204)\n']

  test('over a file that git has', async () => {
    const { shop, agent } = createShop()
    shop.write('cart.js', CART + MINE)
    agent('a').overwrite('cart.js', CART + MINE + THEIRS)
    for (const step of [() => {}, () => shop.commit()]) {
      step()
      expect(await shop.hows('cart.js')).toEqual([null, null, null, null, 'likely', 'likely'])
    }
  })

  test('over a file that an edit had made', async () => {
    const { shop, agent } = createShop()
    agent('a').overwrite('desk.js', THEIRS)
    shop.write('desk.js', THEIRS + MINE)
    agent('b').overwrite('desk.js', THEIRS + MINE)
    expect(await shop.hows('desk.js')).toEqual(['shell', 'likely'])
  })

  test('over an untracked file that is older, where the system says so', async ({ skip }) => {
    const { shop, agent, skipTo } = createShop()
    shop.write('desk.js', MINE)
    if (!statSync(join(shop.folder, 'desk.js')).birthtimeMs) skip()
    skipTo(Date.now())
    agent('a').overwrite('desk.js', MINE + THEIRS)
    expect(await shop.hows('desk.js')).toEqual(['likely', 'likely'])
  })
})

test("a line that another branch has by chance is still the session's", async () => {
  const { shop, agent } = createShop()
  shop.git('checkout', '-b', 'person')
  shop.change('cart.js', /$/, text('function tipOn(sum) {', ROUNDED.trimEnd(), '  return rounded * TIP_SHARE', '}'))
  shop.commit()
  shop.git('checkout', 'main')
  addRounding(agent('a'))
  expect(await shop.blame('cart.js')).toBe('..a..')
})

test('a plan, a schedule or a teammate that began the turn stands for the prompt, and a pick does not', async () => {
  const { shop, session } = createShop()
  const a = session('a', shop.folder, 'main', '')
  a.receive('Implement the following plan:\n\n# Add tax', { planContent: '# Add tax' })
  a.pick('Germany')
  a.write('tax.js', TAX)
  a.finish()
  a.ask('Raise it')
  a.pick('To 21')
  a.edit('tax.js', '19', '21')
  a.finish()
  a.receive('<teammate-message teammate_id="lead">\nRound it\n</teammate-message>', {})
  a.asSubagent(() => a.edit('tax.js', '(amount * RATE)', 'Math.round(amount * RATE)'))
  a.finish()
  a.receive('Export it nightly', { scheduledTaskId: 's1' })
  a.edit('tax.js', /$/, 'export default taxOn\n')
  const prompts = (await shop.lines('tax.js')).map(({ prompt }) => prompt)
  expect(prompts).toEqual(['Raise it', '# Add tax', '# Add tax', 'Round it', '# Add tax', 'Export it nightly'])
})

test('a common line counts through its neighbours in the edit', async () => {
  const { shop, agent } = createShop()
  agent('a').edit('cart.js', '  return sum', '  return null')
  agent('b').write('tax.js', TAX)
  agent('c').edit('tax.js', '/ 100', '/ 1000')
  expect((await shop.lines('cart.js')).map(({ how }) => how)).toEqual([null, null, 'likely', null])
  expect(await shop.blame('tax.js')).toBe('bbbcb')
})

test('a line goes to the session that wrote it last', async () => {
  const { shop, agent } = createShop()
  agent('a').write('tax.js', TAX)
  agent('b').edit('tax.js', '19', '21')
  agent('c').edit('tax.js', '21', '19')
  agent('d').overwrite('tax.js', `${TAX}export default taxOn\n`)
  expect(await shop.blame('tax.js')).toBe('caaaad')
})

test('sed wrote the lines that its substitution explains, and a moved file keeps its credits', async () => {
  const { shop, agent } = createShop()
  const a = agent('a')
  a.run("sed -i 's/sum/subtotal/' cart.js", () => shop.change('cart.js', /sum/g, 'subtotal'))
  shop.change('cart.js', /$/, 'export const subtotalLabel = "Sum"\n')
  expect((await shop.lines('cart.js')).map(({ how }) => how)).toEqual([null, 'shell', 'shell', null, null])
  a.edit('cart.js', 'export', '// Sums a basket.\nexport')
  a.write('draft.js', 'export const RATE = 19\n')
  agent('b').run('mv draft.js rate.js', () => renameSync(join(shop.folder, 'draft.js'), join(shop.folder, 'rate.js')))
  expect(await shop.blame('rate.js')).toBe('a')
})

test("the prompt is the last one before the edit, or before a subagent's task", async () => {
  const { shop, agent } = createShop()
  const a = agent('a')
  a.write('tax.js', TAX)
  a.ask('Have a subagent raise it')
  a.asSubagent(() => a.ask('Raise the rate'))
  a.ask('Meanwhile, round it')
  a.asSubagent(() => a.edit('tax.js', '19', '21'))
  a.edit('tax.js', '(amount * RATE)', 'Math.round(amount * RATE)')
  a.ask('Thanks')
  const prompts = (await shop.lines('tax.js')).map(({ prompt }) => prompt)
  expect(prompts).toEqual(['Have a subagent raise it', 'Task of a', 'Task of a', 'Meanwhile, round it', 'Task of a'])
})
