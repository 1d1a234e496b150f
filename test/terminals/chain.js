// A line of processes, each the parent of the next.
import { fakeMachine } from '../support/perch.js'

export const UTILITY = '--type=utility'
export const BUNDLE = '/Applications/Visual Studio Code.app'
export const HELPER = {
  name: 'Code Helper (Plugin)',
  args: [`${BUNDLE}/Contents/Frameworks/Code Helper (Plugin).app/Contents/MacOS/Code Helper (Plugin)`, UTILITY],
}
const SERVER_FOLDER = '/home/dev/.vscode-server/bin/0f0d87f'
export const SERVER = {
  name: 'node',
  args: [`${SERVER_FOLDER}/node`, `${SERVER_FOLDER}/out/bootstrap-fork`, '--type=extensionHost', '--transformURIs'],
}

/** The pids are 10, 20 and so on. `pid` is the last. */
export function chain(line, others = []) {
  const processes = line.map((each, index) => ({
    name: 'agent',
    ...(typeof each === 'string' ? { name: each } : each),
    pid: 10 * (index + 1),
    parent: 10 * index || 1,
  }))
  return { machine: fakeMachine([...processes, ...others]), pid: 10 * line.length }
}
