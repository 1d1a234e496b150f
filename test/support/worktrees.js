// A repository with worktrees, and sessions that really write in them.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { AT, call, result, typed } from './claude.js'
import { repositoryAt } from './git.js'
import { createSandbox, fakeMachine } from './perch.js'
import { idOf, jsonLines, transcriptOf } from './sessions.js'

const PIDS = [process.pid, process.ppid]
const machine = fakeMachine(PIDS.map((pid) => ({ pid, name: 'claude' })))
export const CART = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n'

/** Each step takes a minute. Sessions 0 and 1 can be open. */
export function shopWithWorktrees() {
  const sandbox = createSandbox()
  let at = AT
  const tick = () => (at += 60_000)
  const checkoutAt = (name, options) => {
    const checkout = repositoryAt(sandbox, name, options)
    return {
      ...checkout,
      git: (...words) => checkout.gitAt(tick(), ...words),
      commit: (subject = 'Work') => checkout.commit(subject, tick()),
    }
  }
  const main = checkoutAt('shop')
  main.write('src/cart.js', CART)
  main.write('PLAN.md', '- [ ] one\n')
  main.write('.gitignore', '.env\n.claude/\n')
  main.commit('Begin')

  function worktree(branch, name = `shop-${branch}`, from = main) {
    from.git('worktree', 'add', '-b', branch, join(sandbox.home, name))
    return checkoutAt(name, { exists: true })
  }

  function session(number, { folder }, { prompt = `Task ${number}`, branch } = {}) {
    const id = idOf(number)
    let cwd = folder
    const add = (...rows) => {
      const fields = { sessionId: id, cwd, gitBranch: branch, timestamp: new Date(tick()).toISOString() }
      sandbox.append(transcriptOf(id), jsonLines(rows.map((row) => ({ ...row, ...fields }))))
      return self
    }
    const self = {
      ...{ id, add },
      /** `name` is below `top`, by default its own folder. */
      write(name, content = `By ${number}\n`, top = cwd) {
        const path = join(top, name)
        mkdirSync(dirname(path), { recursive: true })
        writeFileSync(path, content)
        return add(call(`call-${at}`, 'Write', { file_path: path, content }), result(`call-${at}`, 'Written'))
      },
      moveTo(checkout) {
        cwd = checkout.folder
        return self
      },
      open() {
        const pid = PIDS[number]
        const fields = { pid, sessionId: id, cwd, startedAt: AT - 1, status: 'idle', statusUpdatedAt: at }
        sandbox.write(`.claude/sessions/${pid}.json`, JSON.stringify(fields))
        return self
      },
    }
    return add(typed(prompt))
  }

  const engine = (later = 0) => sandbox.engine({ machine, now: at + later })
  return { sandbox, main, worktree, checkoutAt, session, engine }
}
