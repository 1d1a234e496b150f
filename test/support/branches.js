// A real repository with real worktrees, served by a real daemon.
import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { eventually } from './board.js'
import { startDaemon } from './daemon.js'
import { repositoryAt } from './git.js'
import { createSandbox } from './perch.js'

export const PLAN = `# Shop
## Take orders {#orders}
files: [src/orders/**]
- [ ] Keep a basket {#basket}

## Take payment {#pay}
files: [src/pay/**]
- [ ] Charge a card {#charge}

## Send parcels {#ship}
files: [src/ship/**]
- [ ] Print labels {#labels}
`

/** Each worktree's changes, by its name, as `id:status:evidence` or `id:change`. Those with none are left out. */
export function changesOf({ worktrees }) {
  const word = ({ change, node }) =>
    change === 'changed' && node.level === 'task'
      ? [node.id, node.status, node.evidence].filter(Boolean).join(':')
      : `${node.id}:${change}`
  return Object.fromEntries(worktrees.flatMap(({ name, changes }) => (changes[0] ? [[name, changes.map(word)]] : [])))
}

/** The board's ticked tasks, as `id:evidence`, and `:worktree` for one that a merge brought. */
export const ticksOf = ({ plan }) =>
  plan
    .filter(({ evidence }) => evidence)
    .map(({ id, evidence, tickedIn }) => [id, evidence, tickedIn].filter(Boolean).join(':'))

export function createShop({ plan = PLAN, ignored = '.wt/\n' } = {}) {
  const sandbox = createSandbox()
  function checkoutAt(name, options) {
    const checkout = repositoryAt(sandbox, name, options)
    const rewrite = (change) =>
      checkout.write('PLAN.md', change(readFileSync(join(checkout.folder, 'PLAN.md'), 'utf8')))
    const mark = (id, sign) => rewrite((text) => text.replace(new RegExp(`\\[.\\](?=.*{#${id}})`), `[${sign}]`))
    return { ...checkout, rewrite, mark }
  }
  const main = checkoutAt('shop')
  if (plan) main.write('PLAN.md', plan)
  for (const folder of ['orders', 'pay', 'ship']) main.write(`src/${folder}/index.js`, `start('${folder}')\n`)
  main.write('.gitignore', ignored)
  main.commit('Begin')

  /** `flags` are those of `git worktree add`, with the commit last. */
  function worktree(name, { at = `shop-${name}`, from = main, flags = ['-b', name] } = {}) {
    from.git('worktree', 'add', join(sandbox.home, at), ...flags)
    return checkoutAt(at, { exists: true })
  }

  async function serve(dir = main.folder) {
    const daemon = await startDaemon(sandbox, dir)
    const model = () => daemon.get('/model')
    const shows = (pick) => eventually(async () => pick(await model()))
    const hook = ({ folder }, hook_event_name, fields) =>
      daemon.post('/hook', { cwd: folder, session_id: basename(folder), hook_event_name, ...fields })
    const statusIn = ({ plan, worktrees }, { folder }, id) => {
      const { changes } = worktrees.find(({ path }) => path === folder)
      return [...changes.map(({ node }) => node), ...plan].find((node) => node.id === id).status
    }
    return {
      ...{ daemon, model, shows, hook },
      /** A session, named after the checkout's folder, writes a file. */
      edit(checkout, file, fields) {
        const content = `write(${performance.now()})\n`
        checkout.write(file, content)
        const tool_input = { file_path: join(checkout.folder, file), content }
        return hook(checkout, 'PostToolUse', { tool_name: 'Write', tool_input, ...fields })
      },
      /** Begins a task, writes `file` if there is one with no session, and ticks the task. */
      async finish(checkout, id, file) {
        await model()
        checkout.mark(id, '~')
        await shows((shown) => statusIn(shown, checkout, id)).toBe('active')
        if (file) {
          checkout.write(file, `write(${performance.now()})\n`)
          await shows(({ hotFiles }) => hotFiles).toHaveProperty([file])
        }
        checkout.mark(id, 'x')
        await shows((shown) => statusIn(shown, checkout, id)).toBe('done')
      },
    }
  }
  return { sandbox, main, worktree, checkoutAt, serve }
}
