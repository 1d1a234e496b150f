import { daemonRecord, STATE_VARIABLE } from '../../daemon/ask.ts'
import { openSessions } from '../../daemon/sessions.ts'
import type { Engine, EngineOptions } from '../../engine/engine.ts'
import { codeOf, Failure, messageOf, UsageError } from '../../model/errors.ts'
import { isPackageChanged, PackageChanged } from '../../system/build.ts'
import { currentEnvironment, dataFolder, type Environment } from '../../system/environment.ts'
import type { Command, Input } from '../../ui/terminal/command.ts'
import { print, warn } from '../../ui/terminal/output.ts'
import { stderrReporter } from '../../ui/terminal/progress.ts'
import { parseArguments } from './arguments.ts'
import { BARE, COMMANDS, FILTERS } from './commands.ts'

declare const PERCH_VERSION: string
declare const PERCH_BUILD: string

/** They leave a daemon of an earlier build as it is, since they do not use the user's store. */
const WITHOUT_STORE = ['stop', 'logs', 'shell', 'demo', 'selftest']

async function main(args: string[]): Promise<number | undefined> {
  const [first, ...rest] = args
  if (first === '--version' || first === '-v' || first === '-V') return void print([PERCH_VERSION])
  if (first === '--help' || first === '-h' || first === 'help') {
    return rest[0] ? main([rest[0], '--help']) : void print((await import('./views/help.ts')).generalHelp())
  }
  if (first === undefined || first.startsWith('-')) {
    const isFiltered = args.some((arg) => Object.keys(FILTERS).some((name) => arg.split('=')[0] === `--${name}`))
    const isPlain = isFiltered
      ? !args.some((arg) => ['--json', '--help', '-h'].includes(arg))
      : args.every((arg) => arg === '--all')
    if (isPlain && isInteractive()) return runCommand('perch', BARE, args)
    return main([isFiltered ? 'find' : 'status', ...args])
  }

  const command = Object.hasOwn(COMMANDS, first) ? COMMANDS[first] : undefined
  if (!command) throw new UsageError(`there is no command "${first}". There are ${Object.keys(COMMANDS).join(', ')}.`)
  const running = runCommand(first, command, rest)
  return command.silent ? running.catch(() => 0) : running
}

const isInteractive = (): boolean => process.stdout.isTTY && process.stdin.isTTY && process.env.TERM !== 'dumb'

async function runCommand(first: string, command: Command, rest: string[]): Promise<number | undefined> {
  const input = parseArguments(first, command, rest)
  if (input.has('help')) return void print((await import('./views/help.ts')).commandHelp(first, command))
  const { run } = await command.load()
  const env = await currentEnvironment(__dirname, PERCH_VERSION, PERCH_BUILD)
  if (env.platform === 'win32' && !WITHOUT_STORE.includes(first))
    (await import('../../system/windows/security.ts')).makePrivateFolder(dataFolder(env), env.home)
  const attempt = (): Promise<number | undefined> => run({ ...input, ...accessFor(env) })
  try {
    if (!command.silent && !WITHOUT_STORE.includes(first)) await replaceEarlierDaemon(env)
    return await attempt()
  } catch (error) {
    // A file that it loads late is then missing, or from another build.
    if (isPackageChanged(env)) throw error instanceof Failure ? error : new PackageChanged()
    if (!(await (await import('../../daemon/open-engine.ts')).repairAfter(error, env, warn))) throw error
    return attempt()
  }
}

function accessFor(env: Environment): Pick<Input, 'env' | 'sessions' | 'engine'> {
  const reporter = stderrReporter()
  const open = async (options: EngineOptions, home = env): Promise<Engine> =>
    (await import('../../daemon/open-engine.ts')).openEngine(home, options)
  let shared: Promise<Engine> | undefined
  const engine: Input['engine'] = (options, home) => {
    if (options) return open(options, home)
    shared ??= open(reporter)
    return shared
  }
  return { env, engine, sessions: openSessions(env, engine, reporter.onWarnings) }
}

async function replaceEarlierDaemon(env: Environment): Promise<void> {
  const record = daemonRecord(env)
  if (!record || record.build === env.build || env.variables[STATE_VARIABLE]) return
  await (await import('../../daemon/replace.ts')).replaceDaemon(env, record, warn)
}

function fail(error: unknown): number {
  warn(
    !(error instanceof Failure) && process.env.PERCH_DEBUG && error instanceof Error
      ? `${error.stack}`
      : messageOf(error),
  )
  return error instanceof UsageError ? 2 : 1
}

// A reader such as `head` may leave before the end.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : fail(error)))

void main(process.argv.slice(2))
  .catch(fail)
  .then((status) => {
    process.exitCode = status
  })
