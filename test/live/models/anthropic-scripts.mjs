// What the scripted model says to each prompt of drive/claude.sh.

// A step is a list of blocks. A string is text; HOLD pauses the stream until the driver calls `release`.
export const HOLD = { hold: true }
const tool = (name, input) => ({ name, input })
const bash = (command, more) => tool('Bash', { command, description: `Run ${command}`, ...more })
const write = (file_path, content) => tool('Write', { file_path, content })
const edit = (file_path, old_string, new_string) => tool('Edit', { file_path, old_string, new_string })
const task = (subject) => tool('TaskCreate', { subject, description: subject })
const mark = (taskId, status) => tool('TaskUpdate', { taskId, status })
const load = (names) => tool('ToolSearch', { query: `select:${names}`, max_results: 5 })
const question = {
  question: 'Which database should we use?',
  header: 'Database',
  multiSelect: false,
  options: [
    { label: 'SQLite', description: 'One file' },
    { label: 'Postgres', description: 'A server' },
  ],
}
// 2.0 has another name for the subagent tool.
const AGENT = process.env.OLD_VERSION?.startsWith('2.0.') ? 'Task' : 'Agent'

/** A script for one of tasks.mjs. */
export function scriptOf({ prompt, steps }, cwd) {
  const read = (file) => [tool('Read', { file_path: `${cwd}/${file}` })]
  const stepsOf = (step) => {
    if (step.tool) return [[load(step.tool)], [tool(step.tool, step.input)]]
    if (step.run) return [[bash(step.run)]]
    if (step.write) return [[write(`${cwd}/${step.write}`, step.text)]]
    if (step.edit) return [read(step.edit), [edit(`${cwd}/${step.edit}`, step.from, step.to)]]
    return [step.fail ? { status: step.fail, type: 'invalid_request_error' } : [step.say]]
  }
  return [null, prompt, ...steps.flatMap(stepsOf)]
}

// [pattern, session title, ...steps]
export const scripts = (cwd, planFile, session) => [
  [/^Please write a 5-10 word title/, '', ['Morning greeting']],
  [/^Warmup$/, '', ['Ready.']],
  [/task-notification/, '', ['The background work has finished.']],
  [/second opinion/, 'Second opinion', [bash('claude -p Greetings')], ['It agrees.']],
  [
    /^Fetch the page/,
    'Page',
    [load('WebFetch')],
    [tool('WebFetch', { url: 'http://127.0.0.1:8101/', prompt: 'Sum it up' })],
    ['Read.'],
  ],
  [/from the shell/, 'Shell edit', [bash('sed -i s/1/2/ src/app.ts')], ['Doubled.']],
  [/^Implement the following plan/, 'Cache work', ['Implemented.']],
  [
    /every minute/,
    'Reminder',
    [load('CronCreate')],
    [tool('CronCreate', { cron: '* * * * *', prompt: 'Check the medlar queue', recurring: false })],
    ['Scheduled.'],
  ],
  [/medlar queue/, '', ['The queue is empty.']],
  [
    /form a team/i,
    'Docs team',
    [tool(AGENT, { description: 'Proofread', name: 'checker', prompt: 'Proofread the tamarind guide.' })],
    ['The teammate is on it.'],
  ],
  [
    /tamarind guide/,
    'Guide',
    [load('SendMessage')],
    [tool('SendMessage', { to: 'team-lead', summary: 'Done', message: 'The loquat chapter is fine.' })],
    ['Proofread.'],
  ],
  [/teammate-message/, '', ['Noted.']],
  [
    /three things/,
    'Three things',
    [write(`${cwd}/ONE.md`, 'One.\n'), bash('slow-build'), tool('AskUserQuestion', { questions: [question] })],
    ['All three are done.'],
  ],
  [
    /delegate the slow/i,
    'Delegated tests',
    [tool(AGENT, { description: 'Test', subagent_type: 'general-purpose', prompt: 'Test, then build.' })],
    ['They are delegated.'],
  ],
  [/^Test, then build/, '', [bash('slow-test')], [bash('slow-build')], ['Built.']],
  [/answer twice/i, 'Second try', ['A first try.'], [HOLD, 'A second try.']],
  [/in the background/, 'Test watch', [bash('slow-test', { run_in_background: true })], ['They are running.']],
  [/explain/i, 'Repository tour', [{ thinking: 'A small repository.' }, HOLD, 'It exports one constant.']],
  [/test suite/, 'Test suite run', ['Running the tests.', bash('slow-test')], ['All tests pass.']],
  [
    /bump/i,
    'Constant bump',
    [tool('Read', { file_path: `${cwd}/src/app.ts` })],
    [edit(`${cwd}/src/app.ts`, 'n = 1', 'n = 2')],
    [write(`${cwd}/docs/CHANGES.md`, '- n is 2\n')],
    [bash('slow-build')],
    ['Bumped and built.'],
  ],
  [/licence/, 'Licence file', [write(`${cwd}/LICENSE`, 'MIT\n')], ['Understood, no licence.']],
  [/essay/, 'Long essay', ['Once upon a time\n\nthere was a constant.\n\n', HOLD, 'The end.']],
  [/ponder/i, 'Slow thought', [HOLD, 'Pondered.']],
  [/database/, 'Database choice', [tool('AskUserQuestion', { questions: [question] })], ['Going with your choice.']],
  [
    /plan the cache/i,
    'Cache plan',
    [write(planFile, '# Cache plan\n\n1. Add `src/cache.ts`\n2. Use it in `src/app.ts`\n')],
    [load('ExitPlanMode')],
    [tool('ExitPlanMode', {})],
    [HOLD, write(`${cwd}/src/cache.ts`, 'export const cache = new Map()\n')],
    ['Cache added.'],
  ],
  [
    /checklist/,
    'Parser checklist',
    [load('TaskCreate,TaskUpdate')],
    [task('Write the parser'), task('Document the parser')],
    [mark('1', 'in_progress')],
    [write(`${cwd}/src/parser.ts`, 'export const parse = JSON.parse\n')],
    [HOLD, mark('1', 'completed')],
    ['One of two tasks is done.'],
  ],
  [
    /todo list/,
    'Release todos',
    [load('TodoWrite')],
    [
      tool('TodoWrite', {
        todos: [
          { content: 'Tag the release', status: 'in_progress', activeForm: 'Tagging the release' },
          { content: 'Publish it', status: 'pending', activeForm: 'Publishing it' },
        ],
      }),
    ],
    ['Todos noted.'],
  ],
  [
    /delegate/i,
    'Delegated survey',
    [
      tool(AGENT, {
        description: 'Survey the code',
        subagent_type: 'general-purpose',
        prompt: 'Survey src and record findings.',
      }),
    ],
    [process.env.OLD_VERSION ? 'The survey is done.' : 'The survey is under way.'],
  ],
  [/record findings/, '', [HOLD, write(`${cwd}/FINDINGS.md`, 'One constant.\n')], [HOLD, 'Findings recorded.']],
  [
    /^Recall session/,
    'Earlier notes',
    [tool('mcp__perch__search_sessions', { query: 'notes file' })],
    [tool('mcp__perch__read_session', { id: session })],
    [tool('mcp__perch__list_open_sessions', {})],
    [tool('mcp__perch__who_wrote_file', { path: 'NOTES.md' })],
    ['Recalled.'],
  ],
  [/bad request/, 'Rejected request', { status: 400, type: 'invalid_request_error' }],
  [/flaky/, 'Flaky API', { status: 500, type: 'api_error', released: [HOLD, 'Recovered.'] }],
  [/登录/, '登录页面修复', [write(`${cwd}/src/登录.ts`, 'export const 标题 = "登录"\n')], ['已修复登录页面。']],
  [/notes file/, 'Notes file', [write(`${cwd}/NOTES.md`, 'Notes.\n')], ['Notes written.']],
  [/(?:)/, 'Small talk', ['Happy to help.']],
]
