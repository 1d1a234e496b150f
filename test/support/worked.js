// Claude Code sessions that ran commands and edited files, a second a step.
import { AT, CWD, call, reply, result, typed } from './claude.js'
import { idOf, jsonLines, transcriptOf } from './sessions.js'

let [calls, made] = [0, 9000]

function used(name, input, content, block, facts) {
  const id = `toolu_${++calls}`
  return [call(id, name, input), result(id, content, block, facts)]
}

export const ran = (command, stdout = '') => used('Bash', { command }, stdout, { is_error: false }, { stdout })
export const failed = (command, output) =>
  used('Bash', { command }, `Exit code 1\n${output}`, { is_error: true }, `Error: Exit code 1\n${output}`)
export const wrote = (filePath, content) =>
  used('Write', { file_path: filePath, content }, 'ok', {}, { type: 'create', filePath, content, structuredPatch: [] })
export function edited(filePath, before, after) {
  const hunk = { oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: [`-${before}`, `+${after}`] }
  const input = { file_path: filePath, old_string: before, new_string: after }
  return used('Edit', input, 'ok', {}, { filePath, oldString: before, newString: after, structuredPatch: [hunk] })
}
const planned = (...todos) =>
  used('TodoWrite', { todos: todos.map(([content, status]) => ({ content, status })) }, 'ok', {}, {})

/** `steps` are rows, or lists of rows. */
export function addWorked(sandbox, steps, { id = idOf(++made), cwd = CWD, at = AT + made * 60_000 } = {}) {
  const rows = steps.flat().map((row, index) => ({
    ...row,
    ...{ sessionId: id, cwd, uuid: `${id}-${index}`, timestamp: new Date(at + index * 1000).toISOString() },
  }))
  return { id, path: sandbox.write(transcriptOf(id), jsonLines(rows)) }
}

const TEST_OUTPUT = 'not ok 1 - rounds half up\nAssertionError: 731 !== 730\n# pass 3\n# fail 1'

/** One that says its tests pass, when they do not. */
export const cartSteps = (cwd = CWD) => [
  typed('Fix the rounding'),
  ran('npm test', '# pass 3\n# fail 0'),
  edited(`${cwd}/src/cart.js`, 'Math.floor(sum)', 'Math.round(sum)'),
  ran('git commit -am "Round the sum"', '[main 1ebaef3] Round the sum\n 1 file changed'),
  ran('gh pr create --fill', 'https://github.com/acme/shop/pull/7'),
  reply('Rounded.'),
  typed('Add a test too'),
  planned(['Write the test', 'completed'], ['Update the docs', 'pending']),
  wrote(`${cwd}/test/cart.test.js`, 'import "node:test"\nrounds()\n'),
  ran('npm run lint'),
  failed('npm test', TEST_OUTPUT),
  reply('All tests pass.'),
]
