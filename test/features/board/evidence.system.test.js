// What counts as work, with real git, a real formatter and a real daemon.
import { join, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { eventually, nodeOf, PLAN } from '../../support/board.js'
import { code, createBranches, createCheckout, marked, watchCheckout } from '../../support/checkout.js'

const BIOME = resolve('node_modules/.bin/biome')
const CARD = 'src/pay/card.js'
const EDIT = `echo 'pay(1)' >> ${CARD}`
/** As an editor saves: into another file, which then takes the name. */
const SAVE = `sed -i.tmp 's/v5/five/' ${CARD}; rm ${CARD}.tmp`
const RESAVE = SAVE.replace('v5/five', 'v3/three')
const CLASH = `git switch -qc clash base; sed -i.tmp "s/v9 = '0'/v9 = 'clash'/" ${CARD}; rm ${CARD}.tmp; git commit -qam clash; git switch -q main`
const DIRTY = `${EDIT}; rm src/ship/label.js; echo 'fresh()' > src/pay/new.js; echo 'staged()' > src/pay/staged.js; git add src/pay/staged.js`
const REMOTE = 'git clone -q . ../origin -b side; git remote add origin ../origin'
const BEHIND = `${REMOTE}; git switch base; ${SAVE}`
const AGAIN = `git merge --squash side; git commit -m first; git switch side; ${SAVE}; git commit -am more; git switch main`

async function after(prepare, steps) {
  const checkout = createBranches()
  checkout.sh(prepare)
  const board = await watchCheckout(checkout)
  let model
  for (const step of steps) {
    checkout.sh(step)
    model = await board.settled()
  }
  expect(board.daemon.log()).toBe('')
  return { model, work: board.workIn(model) }
}

// Each step is seen before the next. The steps of one string follow each other at once.
test.each([
  ['a checkout, and back', '', ['git checkout side', 'git switch main']],
  ['many switches at once', '', ['git switch side; git switch --detach base; git switch main; git switch side']],
  ['a stash and its pop', DIRTY, ['git stash -u', 'git stash pop']],
  ['a stash and its pop at once', DIRTY, ['git stash -u; git stash pop']],
  ['a pop onto another branch', SAVE, ['git stash', 'git switch side', 'git stash pop']],
  ['a pop of an older stash', `${DIRTY}; git stash -u`, ['git stash pop']],
  ['a pull', REMOTE, ['git pull --no-rebase origin side']],
  ['a pull that rebases and stashes', `${REMOTE}; ${SAVE}`, ['git pull --rebase --autostash origin side']],
  ['a pull forward that stashes', BEHIND, ['git pull --rebase --autostash origin side']],
  ['a pull that merges and stashes', `${REMOTE}; ${SAVE}`, ['git pull --no-rebase --autostash origin side']],
  ['a merge forward that stashes', BEHIND, ['git merge --autostash side']],
  ['a rebase that stashes', SAVE, ['git rebase --autostash side']],
  ['a merge that stashes and stops', SAVE, ['git merge --autostash --no-commit side', 'git commit -m merged']],
  ['a merge that stashes and is aborted', SAVE, ['git merge --autostash --no-commit side', 'git merge --abort']],
  ['a rebase that stashes and stops', SAVE, ['git rebase --autostash -x false side || true', 'git rebase --continue']],
  ['an autostash that conflicts', `git switch base; echo mine > ${CARD}`, ['git merge --autostash side']],
  ['an autostash that is committed at once', BEHIND, ['git merge --autostash side; git commit -am mine']],
  ['a pop that is committed at once', BEHIND, ['git stash; git merge side; git stash pop; git commit -am mine']],
  ['a checkout that merges', SAVE, ['git checkout -m side', 'git switch --merge main']],
  ['a squash of a file that both changed, committed at once', '', ['git merge --squash side; git commit -m squashed']],
  [
    'a squash whose branch goes at once',
    'git switch side; git checkout base -- src/pay/old.js; git commit -m kept; git switch base; rm -r .git/logs',
    ['git merge --squash side; git commit -m squashed; git branch -D side'],
  ],
  ['a squash of a branch that was squashed before', AGAIN, ['git merge --squash side; git commit -m squashed']],
  ['a mailed patch', 'git format-patch -1 side --stdout > ../patch', ['git am ../patch']],
  ['a rebase', '', ['git rebase side']],
  ['a merge', '', ['git merge side']],
  ['a merge that is committed later', '', ['git merge --no-commit side', 'git commit -m merged']],
  ['a squash', '', ['git merge --squash side', 'git commit -m squashed']],
  ['a squash that is committed at once', 'git switch base', ['git merge --squash side; git commit -m squashed']],
  ['a squash that only moves forward', 'git switch base', ['git merge --squash side']],
  ['a conflict and its abort', CLASH, ['git merge clash || true', 'git merge --abort']],
  ['a merge and its abort', '', ['git merge --no-commit side', 'git merge --abort']],
  ['a rebase and its abort', CLASH, ['git rebase clash || true', 'git rebase --abort']],
  ['a reset', '', ['git reset --hard side', 'git reset --hard base']],
  ['a reset of edits', DIRTY, ['git reset --hard']],
  ['a restore', DIRTY, ['git restore .']],
  ['a restore from the index', `${EDIT}; git add -A; ${EDIT}`, [`git restore ${CARD}`]],
  ['a restore from another branch', '', [`git restore --source side ${CARD}`, 'git checkout side -- src notes.txt']],
  ['a cherry-pick and a revert', '', ['git cherry-pick side', 'git revert --no-edit HEAD']],
  ['a cherry-pick with no commit', '', ['git cherry-pick -n side']],
  ['a new worktree inside', '', ['git worktree add trees/side side']],
  ['a checkout with CRLF', 'git config core.autocrlf true', ['git switch side', 'git switch main']],
  ['a checkout with no reflog', 'git config core.logAllRefUpdates false; rm -rf .git/logs', ['git switch side']],
  ['a touch', DIRTY, ['touch src/*/*.js']],
  ['a formatter', DIRTY, [`${BIOME} check --write --linter-enabled=false src`]],
  ['a formatter after a checkout', '', [`git switch side; ${BIOME} format --write src`, 'git commit -am format']],
])('%s is no work', async (_, prepare, steps) => {
  const { model, work } = await after(prepare, steps)
  expect(work).toEqual([])
  expect(model.plan.filter(({ overlay }) => overlay)).toEqual([])
  expect(nodeOf(model, 'basket').evidence).toBe(nodeOf(model, 'basket').status === 'done' ? 'unknown' : null)
})

const RESOLVE = `grep -v '^[<=>]' ${CARD} > ../resolved; cat ../resolved > ${CARD}`

test.each([
  ['an edit', '', [EDIT]],
  ['a save by renaming', '', [SAVE]],
  ['a save that is staged at once', '', [`${SAVE}; git add -A`]],
  ['a save that is committed at once', '', [`${SAVE}; git commit -am edit`]],
  ['a save that is amended at once', '', [`${SAVE}; git commit -a --amend -m edit`]],
  ['a save that is stashed at once', '', [`${SAVE}; git stash`]],
  ['a save, a commit and a checkout at once', '', [`${SAVE}; git commit -am edit; git switch side`]],
  ['a save, a commit and a rebase at once', '', [`${SAVE}; git commit -am edit; git rebase side`]],
  ['a save that a checkout carries along', '', [`${SAVE}; git switch -c other`]],
  ['an edit right after a checkout', '', [`git switch side; ${EDIT}`]],
  ['an edit right after a merge', '', [`git merge side; ${SAVE}`]],
  ['a save and an autostash at once', '', [`${SAVE}; git merge --autostash side`]],
  ['a save right after an autostash', BEHIND, [`git merge --autostash side; ${RESAVE}; git add -A`]],
  ['a save between a squash and its commit', '', [`git merge --squash side; ${SAVE}; git commit -am squashed`]],
  ['a save of what another branch has', '', [`git show side:${CARD} > ${CARD}.new; mv ${CARD}.new ${CARD}`]],
  ['a patch that is applied', `${EDIT}; git diff > ../patch; git restore .`, ['git apply ../patch']],
  ['an edit that is formatted at once', '', [`${EDIT}; ${BIOME} format --write src`]],
  ['an edit that takes back an older one', `cp ${CARD} ../card; ${EDIT}`, [`cat ../card > ${CARD}`]],
  ['a removal', '', [`rm ${CARD}`]],
  ['a removal that is committed at once', '', [`git rm ${CARD}; git commit -m gone`]],
  ['a conflict resolved by hand', CLASH, ['git merge clash || true', `${RESOLVE}; git commit -am merged`]],
  ['a conflict resolved at once', CLASH, [`git rebase clash || true; ${RESOLVE}; git add -u; git rebase --continue`]],
  ['a conflict resolved for one side', CLASH, ['git merge clash || true', `git show main:${CARD} > ${CARD}`]],
])('%s is work', async (_, prepare, steps) => {
  expect((await after(prepare, steps)).work).toEqual([CARD])
})

test('new, copied and moved files are work, even if they are put away at once', async () => {
  const steps = [
    'cp src/pay/card.js src/pay/copy.js; git mv src/ship/label.js src/ship/moved.js; git add -A',
    'git commit -m moved; echo "a()" > src/pay/a.js; git stash -u',
  ]
  expect((await after('', steps)).work).toEqual([
    'src/pay/a.js',
    'src/pay/copy.js',
    'src/ship/label.js',
    'src/ship/moved.js',
  ])
})

test('a checkout through a filter, or in a submodule, is no work', async () => {
  const prepare = `git config filter.caps.smudge 'tr a-z A-Z'; git config filter.caps.clean 'tr A-Z a-z'
    echo 'src/pay/*.js filter=caps' > .git/info/attributes; git clone -q . ../part; git clone -q ../part src/ship/part
    git -C src/ship/part fetch -q ../../.. side:side`
  expect((await after(prepare, ['git switch -f side', 'git -C src/ship/part switch side'])).work).toEqual([])
})

test("an agent's merge and formatter put it on no component, and its edit does", async () => {
  const { folder, sh, ...checkout } = createBranches()
  const { daemon, settled, workIn } = await watchCheckout({ folder, sh, ...checkout })
  async function use(tool_name, tool_input, command) {
    const call = { cwd: folder, session_id: 'one', tool_name, tool_input }
    await daemon.post('/hook', { ...call, hook_event_name: 'PreToolUse' })
    sh(command)
    await daemon.post('/hook', { ...call, hook_event_name: 'PostToolUse' })
    const model = await settled()
    return [workIn(model), model.runs[0].componentId]
  }
  const command = `git merge side && ${BIOME} format --write src`
  expect(await use('Bash', { command }, command)).toEqual([[], null])
  expect(await use('Edit', { file_path: join(folder, CARD) }, EDIT)).toEqual([[CARD], 'pay'])
})

describe('a tick', () => {
  async function begun() {
    const checkout = createBranches()
    checkout.git('switch', '-c', 'mine')
    const board = await watchCheckout(checkout)
    checkout.write('PLAN.md', marked('~'))
    await board.settled()
    return { ...checkout, ...board }
  }

  test('keeps its evidence through a stash, a switch and a restart, and its last edit is not revising', async () => {
    const { write, sh, evidence, settled, daemon, ...checkout } = await begun()
    write('src/orders/basket.js', code('mine'))
    write('PLAN.md', marked('x'))
    expect(nodeOf(await settled(), 'orders')).toMatchObject({ status: 'done', overlay: null })
    sh('git stash')
    expect(await evidence()).toBe(null)
    sh('git stash pop')
    expect(await evidence()).toBe('seen')
    sh('git commit -am done; git switch main')
    expect(await evidence()).toBe(null)
    await daemon.stop()
    sh('git switch mine')
    const again = await watchCheckout({ ...checkout, sh })
    expect([await again.evidence(), nodeOf(await again.model(), 'orders').overlay]).toEqual(['seen', null])
    write('src/orders/basket.js', code('revised'))
    expect(nodeOf(await again.settled(), 'orders').overlay).toBe('revising')
  })

  test('has no evidence in a formatter or a checkout of files, and still has none after a switch', async () => {
    const { write, sh, evidence } = await begun()
    sh(`${BIOME} format --write src; git checkout side -- src/orders`)
    await evidence()
    write('PLAN.md', marked('x'))
    sh('git commit -am done')
    expect(await evidence()).toBe('none')
    sh('git switch main')
    await evidence()
    sh('git switch mine')
    expect(await evidence()).toBe('none')
  })

  const TICK = "sed -i.tmp 's/\\[~\\]/[x]/' PLAN.md; rm PLAN.md.tmp"

  test('that is typed has no evidence, though another branch has the same plan', async () => {
    const { sh, evidence } = await begun()
    sh(TICK)
    expect(await evidence()).toBe('none')
  })

  // Only Linux tells that a file was renamed into place.
  test.runIf(process.platform === 'linux').each(['git status', 'git add -A', 'git commit -am done'])(
    'that is typed as another branch has it, with `%s` at once, has no evidence',
    async (command) => {
      const { sh, evidence } = await begun()
      sh(`${TICK}; ${command}`)
      expect(await evidence()).toBe('none')
    },
  )

  test.each(['git restore --source side PLAN.md', 'git checkout side -- PLAN.md; git commit -m done'])(
    'that comes by `%s` is not accused',
    async (command) => {
      const { sh, evidence } = await begun()
      sh(command)
      expect(await evidence()).toBe('unknown')
    },
  )

  test("that is kept from a conflict's other side is not accused", async () => {
    const { write, sh, evidence } = await begun()
    sh('git commit -am begun; git merge side || true')
    await evidence()
    write('PLAN.md', marked('x'))
    expect(await evidence()).toBe('unknown')
  })
})

test('without git, a formatter and a touch are no work, and git is used once it is there', async () => {
  const checkout = createCheckout({ hasGit: false })
  for (const file of [CARD, 'src/ship/label.js']) checkout.write(file, code())
  checkout.write('PLAN.md', PLAN)
  const { work } = await watchCheckout(checkout)
  checkout.sh(`touch src/*/*; ${BIOME} format --write src; mkdir dist; echo a > dist/a.js`)
  expect(checkout.read(CARD)).toContain('"0";')
  expect(await work()).toEqual([])
  checkout.sh(`${EDIT}; rm -r dist`)
  expect(await work()).toEqual([CARD])
  checkout.sh('git init -q; git add -A; git commit -qm first')
  await work()
  checkout.sh('git checkout -q --orphan none; git rm -q --cached -r .; git add -A; git commit -qm again')
  expect(await work()).toEqual([CARD])
})

test('where git is not installed, a checkout is still no work, and an edit is', async () => {
  const checkout = createBranches()
  const { work, evidence } = await watchCheckout({
    ...checkout,
    sandbox: { ...checkout.sandbox, env: { ...checkout.sandbox.env, PATH: checkout.sandbox.home } },
  })
  checkout.sh('git switch side')
  expect([await work(), await evidence()]).toEqual([[], 'unknown'])
  checkout.sh(`${SAVE}; git commit -am edit`)
  expect(await work()).toEqual([CARD])
})

describe('what is watched', () => {
  const filesIn = (tree) => tree.flatMap((node) => (node.dir ? filesIn(node.children) : node.path))

  test('is what git tracks or does not ignore, whatever its folder is called', async () => {
    const checkout = createCheckout()
    const counted = ['src/build/pack.js', 'dist/a.js', 'target/a.rs', 'vendor/a.go', 'web/keep.log']
    const tracked = ['out/deep/tracked.js', 'tracked.log', 'a.tmp.js', 'node_modules/patched/a.js']
    const ignored = [
      'out/deep/a.js',
      'out/a.js',
      'a.log',
      'web/build/a.js',
      'mine/a',
      'global/a',
      'node_modules/a/a.js',
    ]
    checkout.write('.gitignore', 'out/\n*.log\n')
    checkout.write('web/.gitignore', 'build\n!keep.log\n')
    checkout.write('.git/info/exclude', 'mine\n')
    checkout.sandbox.write('.config/git/ignore', 'global/\n')
    for (const file of tracked) checkout.write(file, 'old')
    checkout.git('add', '-f', ...tracked)
    checkout.commit('first')
    const { work, model } = await watchCheckout(checkout)
    for (const file of [...counted, ...tracked, ...ignored]) checkout.write(file, 'new')
    expect(await work()).toEqual([...counted, ...tracked].sort())
    expect(filesIn((await model()).tree).sort()).toEqual(
      [...counted, ...tracked, '.gitignore', 'web/.gitignore'].sort(),
    )
  })

  test('follows the rules and the index as they change', async () => {
    const checkout = createCheckout()
    for (const file of ['a/a.js', 'b/b.js', 'c/c.js']) checkout.write(file, 'old')
    checkout.write('.git/info/exclude', 'a\nb\n')
    const { work, model } = await watchCheckout(checkout)
    checkout.sh('echo b > .git/info/exclude; git add -f b; echo c > ../rules; git config core.excludesFile ~/rules')
    await eventually(async () => filesIn((await model()).tree)).toEqual(['a/a.js', 'b/b.js'])
    for (const file of ['a/a.js', 'b/b.js', 'c/c.js']) checkout.write(file, 'new')
    expect(await work()).toEqual(['a/a.js', 'b/b.js'])
  })

  test('in a folder that the repository above ignores is as with no git', async () => {
    const checkout = createCheckout()
    checkout.write('.gitignore', 'trial/\n')
    checkout.write('trial/PLAN.md', PLAN)
    const { work } = await watchCheckout(checkout, join(checkout.folder, 'trial'))
    for (const file of ['trial/a.js', 'trial/dist/a.js']) checkout.write(file, 'new')
    expect(await work()).toEqual(['a.js'])
  })

  test.each([
    ['a linked worktree', 'git worktree add ../tree -b tree', '../tree', 'git merge side'],
    ['a folder below the top', 'cp PLAN.md src', 'src', 'git merge side'],
  ])("in %s has the repository's rules and history", async (_, prepare, folder, operation) => {
    const checkout = createBranches()
    checkout.sh(`echo '*.out' > .git/info/exclude; ${prepare}`)
    const { work } = await watchCheckout(checkout, join(checkout.folder, folder))
    checkout.sh(`cd ${folder}; ${operation}; echo a > a.out; mkdir build; echo a > build/a.js`)
    expect(await work()).toEqual(['build/a.js'])
  })
})
