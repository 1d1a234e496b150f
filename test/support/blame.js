// A person and Claude Code sessions at work on real files, on a clock that moves a minute at each step.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { structuredPatch } from 'diff'
import { blameCommit, blameFile } from '../../src/features/blame/blame.ts'
import { assistant, typed, user } from './claude.js'
import { repositoryAt } from './git.js'
import { createSandbox } from './perch.js'

export function createWorkshop() {
  const sandbox = createSandbox()
  let [now, calls] = [Date.now() - 86_400_000, 0]
  const tick = () => (now += 60_000)
  const asking = async (all = false) => {
    const engine = sandbox.engine()
    return { perch: engine.perch, open: (await engine.snapshot('history')).all, all }
  }

  function repository(name, options) {
    const made = repositoryAt(sandbox, name, options)
    const read = (path) => readFileSync(join(made.folder, path), 'utf8')
    return {
      ...made,
      git: (...words) => made.gitAt(tick(), ...words),
      commit: (subject = `Step ${now}`) => made.commit(subject, tick()),
      change: (path, from, to) => made.write(path, read(path).replace(from, to)),
      lines: async (path, all) => blameFile(await asking(all), join(made.folder, path)),
      /** A letter for each line: its session's, or a dot. */
      async blame(path, all) {
        return (await this.lines(path, all)).map(({ session }) => session?.id[0] ?? '.').join('')
      },
      hows: async (path) => (await blameFile(await asking(), join(made.folder, path))).map(({ how }) => how),
      async blameCommit(revision) {
        const { sessions } = await blameCommit(await asking(), made.folder, revision)
        return sessions.map(({ session, lines }) => `${session.id[0]} ${lines}`)
      },
    }
  }

  /** `letter` is a hex digit. */
  function session(letter, cwd, gitBranch = 'main', task = `Task of ${letter}`) {
    const sessionId = `${letter.repeat(8)}-2222-4333-8444-555555555555`
    let file = `${sessionId}.jsonl`
    let whose = {}
    const stamp = () => ({ at: tick(), cwd, sessionId, gitBranch, uuid: `u-${now}`, ...whose })
    const add = (row) => sandbox.append(`.claude/projects/shop/${file}`, `${JSON.stringify(row)}\n`)
    function tool(name, input, act) {
      const id = `toolu_${++calls}`
      add(assistant({ type: 'tool_use', id, name, input }, 'tool_use', stamp()))
      const { content = 'ok', is_error, toolUseResult = {} } = act() ?? {}
      add(user([{ tool_use_id: id, type: 'tool_result', content, is_error }], { toolUseResult }, stamp()))
    }
    function change(name, path, input, changed) {
      const filePath = join(cwd, path)
      tool(name, { file_path: filePath, ...input }, () => {
        const before = existsSync(filePath) ? readFileSync(filePath, 'utf8') : null
        const after = changed(before)
        mkdirSync(dirname(filePath), { recursive: true })
        writeFileSync(filePath, after)
        if (before === null) return { toolUseResult: { type: 'create', filePath, content: after, structuredPatch: [] } }
        const { hunks } = structuredPatch('', '', before, after, '', '', { context: 3 })
        return { toolUseResult: { filePath, structuredPatch: hunks } }
      })
    }
    const agent = {
      name: { client: 'claude', id: sessionId },
      ask: (text) => add(typed(text, stamp())),
      /** A row of the user's that nobody typed. */
      receive: (text, fields) => add(user(text, fields, stamp())),
      finish: () => add(assistant({ type: 'text', text: 'Done.' }, 'end_turn', stamp())),
      pick(label) {
        const questions = [{ question: 'Which?', options: [{ label }] }]
        tool('AskUserQuestion', { questions }, () => ({ toolUseResult: { questions, answers: { 'Which?': label } } }))
      },
      write: (path, content) => change('Write', path, { content }, () => content),
      edit: (path, from, to) =>
        change('Edit', path, { old_string: from, new_string: to }, (text) => text.replace(from, to)),
      failToEdit(path, from, to, content) {
        tool('Edit', { file_path: join(cwd, path), old_string: from, new_string: to }, () => ({
          content,
          is_error: true,
        }))
      },
      /** `act` does what the command would, and gives its output. */
      run(command, act, isError = false) {
        tool('Bash', { command }, () => {
          const stdout = act() ?? ''
          return isError
            ? { content: `Exit code 1\n${stdout}`, is_error: true }
            : { content: stdout, toolUseResult: { stdout } }
        })
      },
      /** Writes a file by a here-document, of which the record does not say what it replaced. */
      overwrite: (path, text) =>
        agent.run(`cat > ${path} <<'EOF'\n${text}EOF`, () => writeFileSync(join(cwd, path), text)),
      asSubagent(work) {
        ;[file, whose] = [`${sessionId}/subagents/agent-a1.jsonl`, { isSidechain: true, agentId: 'a1' }]
        work()
        ;[file, whose] = [`${sessionId}.jsonl`, {}]
      },
    }
    if (task) agent.ask(task)
    return agent
  }

  return { sandbox, repository, session, skipTo: (at) => (now = at) }
}

export const text = (...lines) => lines.map((line) => `${line}\n`).join('')

export const CART = text('export function total(items) {', '  const sum = addUp(items)', '  return sum', '}')
export const TAX = text('const RATE = 19', '', 'export function taxOn(amount) {', '  return (amount * RATE) / 100', '}')

/** With a repository in which a person has committed cart.js. */
export function createShop() {
  const workshop = createWorkshop()
  const shop = workshop.repository('code/shop')
  shop.write('cart.js', CART)
  shop.commit('Start')
  return { ...workshop, shop, agent: (letter) => workshop.session(letter, shop.folder) }
}
