import { spawn } from 'node:child_process'
import { constants } from 'node:os'
import { codeOf, Failure, messageOf } from '../../model/errors.ts'
import type { Launch } from '../../model/shell.ts'
import type { Environment } from '../environment.ts'
import { startOf } from './installed.ts'

/** Hands this terminal to a program until it exits, and gives its exit status. */
export function runInTerminal(launch: Launch, env: Environment): Promise<number> {
  const { argv, cwd, variables } = launch
  const { program, args, options } = startOf(argv, env, { ...variables, ...(cwd && { PWD: cwd }) })
  const child = spawn(program, args, { ...options, stdio: 'inherit', ...(cwd && { cwd }) })
  // The terminal sends the keys' signals to the program too, and it decides what they mean.
  for (const signal of ['SIGINT', 'SIGQUIT'] as const) process.on(signal, () => {})
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal))
  return new Promise((resolve, reject) => {
    child.on('exit', (status, signal) => resolve(status ?? 128 + (signal ? constants.signals[signal] : 0)))
    child.on('error', (error) => {
      const why = codeOf(error) === 'ENOENT' ? 'it is not installed, or not on the PATH' : messageOf(error)
      reject(new Failure(`cannot start ${program}: ${why}`))
    })
  })
}
