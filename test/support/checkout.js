// A real git repository with a plan, and a real daemon that watches it.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { eventually, nodeOf, PLAN } from './board.js'
import { startDaemon } from './daemon.js'
import { repositoryAt } from './git.js'
import { createSandbox } from './perch.js'

/** Ten lines of code, which differ in the first or the last. */
export const code = (first = 0, last = 0) =>
  `${[first, 1, 2, 3, 4, 5, 6, 7, 8, last].map((value, line) => `export const v${line} = '${value}'`).join('\n')}\n`

export const marked = (mark, plan = PLAN) => plan.replace('[ ]', `[${mark}]`)

export function createCheckout({ hasGit = true } = {}) {
  const sandbox = createSandbox()
  const repository = repositoryAt(sandbox, 'shop', { exists: !hasGit })
  const { folder } = repository
  const identity = Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((who) => [
      [`GIT_${who}_NAME`, 'Dev'],
      [`GIT_${who}_EMAIL`, 'dev@example.com'],
    ]),
  )
  const env = { ...sandbox.env, ...identity, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_EDITOR: 'true' }
  return {
    ...repository,
    sandbox,
    read: (path) => readFileSync(join(folder, path), 'utf8'),
    sh: (script) => execFileSync('sh', ['-ec', script], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }),
  }
}

/** `main` and `side` have each changed one end of a file. `side` has also added and removed files, and ticked a task. */
export function createBranches(checkout = createCheckout()) {
  const { write, commit, git, sh } = checkout
  write('PLAN.md', PLAN)
  for (const file of ['pay/card', 'pay/old', 'ship/label', 'orders/basket'])
    write(`src/${file}.js`, `// ${file}\n${code()}`)
  commit('base')
  git('branch', 'base')
  git('switch', '-c', 'side')
  write('PLAN.md', marked('x'))
  write('src/pay/card.js', `// pay/card\n${code('side')}`)
  write('src/orders/basket.js', code('side'))
  write('src/pay/new/refund.js', code('refund'))
  write('notes.txt', 'off the plan\n')
  sh('git rm -q src/pay/old.js')
  commit('side')
  git('switch', 'main')
  write('src/pay/card.js', `// pay/card\n${code(0, 'main')}`)
  write('src/ship/label.js', code('main'))
  commit('main')
  return checkout
}

export async function watchCheckout(checkout, folder = checkout.folder) {
  const daemon = await startDaemon(checkout.sandbox, folder)
  const model = () => daemon.get('/model')
  let marks = 0
  /** The model once all that was written has been judged: a removal is judged last, so it waits for one of its own. */
  async function settled() {
    const mark = `.mark-${daemon.pid}-${++marks}`
    const touch = async () => (await model()).recentActivity.find(({ file }) => file === mark)
    checkout.sh(`cd '${folder}'; echo mark > ${mark}`)
    await eventually(touch).toBeDefined()
    const { at } = await touch()
    checkout.sh(`cd '${folder}'; rm ${mark}`)
    await eventually(async () => (await touch())?.at).toBeGreaterThan(at)
    return model()
  }
  const workIn = ({ hotFiles }) =>
    Object.keys(hotFiles)
      .filter((file) => !file.startsWith('.mark-'))
      .sort()
  await settled()
  return {
    ...{ daemon, model, settled, workIn },
    work: async () => workIn(await settled()),
    evidence: async (id = 'basket') => nodeOf(await settled(), id).evidence,
  }
}
