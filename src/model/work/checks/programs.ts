// Which kind of check a program's words are, behind whatever runs it: `npx`, `uv run`, `make`, `docker compose exec`.
import { programWords } from '../script.ts'
import type { CheckKind } from '../work.ts'

const setOf = (names: string): Set<string> => new Set(names.split(/\s+/))

function tableOf(names: Partial<Record<CheckKind, string>>): Map<string, CheckKind> {
  const entries = Object.entries(names) as [CheckKind, string][]
  return new Map(entries.flatMap(([kind, list]) => list.split(/,\s*/).map((name) => [name, kind])))
}

/** By the program alone, or with its first one or two words that are no flags. */
const CHECKS = tableOf({
  tests: `pytest, py.test, unittest, nose2, tox, nox, jest, vitest, mocha, ava, tap, jasmine, uvu, rspec, cucumber,
    cucumber-js, phpunit, pest, paratest, behat, ctest, bats, prove, busted, gotestsum, ginkgo, invoke-pester,
    go test, cargo test, cargo t, cargo nextest run, deno test, bun test, dotnet test, swift test, dart test,
    flutter test, zig test, zig build test, mix test, stack test, cabal test, lein test, dune test, dune runtest,
    gleam test, forge test, hardhat test, bazel test, bazelisk test, meson test, rails test, artisan test,
    manage.py test, django-admin test, hatch test, playwright test, cypress run, ng test, react-scripts test,
    crystal spec, rebar3 eunit, rebar3 ct, terraform test`,
  types: `tsc, tsgo, vue-tsc, svelte-check, mypy, pyright, basedpyright, pytype, ty check, pyrefly check, pyre check,
    flow check, srb tc, steep check, phpstan, psalm, cargo check, deno check, astro check, nuxi typecheck,
    nuxt typecheck, mix dialyzer, dart analyze, flutter analyze, gleam check`,
  lint: `eslint, oxlint, stylelint, standard, xo, biome check, biome lint, biome ci, ultracite check, next lint, ng lint,
    deno lint, ruff check, flake8, pylint, pyflakes, pycodestyle, go vet, golangci-lint run, staticcheck, revive,
    cargo clippy, rubocop, standardrb, shellcheck, hadolint, yamllint, markdownlint, markdownlint-cli2, actionlint,
    swiftlint, ktlint, detekt, phpcs, clang-tidy, cppcheck, luacheck, hlint, mix credo, tflint, terraform validate,
    ansible-lint, helm lint, buf lint, sqlfluff lint, pre-commit run, prek run, knip`,
  build: `go build, cargo build, cargo b, dotnet build, msbuild, swift build, zig build, mix compile, stack build,
    cabal build, dune build, gleam build, forge build, hardhat compile, bazel build, bazelisk build, meson compile,
    flutter build, vite build, next build, nuxt build, nuxi build, astro build, ng build, nest build, tauri build,
    react-scripts build, webpack, tsup, uv build, poetry build, mkdocs build, sphinx-build, nix build`,
})
const CHECKERS = new Set([...CHECKS.keys()].map((name) => name.split(' ')[0]))

/** They change files, unless a flag has them only check. */
const FORMATTERS = setOf('prettier black isort rustfmt gofmt goimports clang-format stylua dprint')
const FORMATS = /^(?:fmt|format)$/
const ONLY_CHECKS = /^--(?:check|check-only|check-formatted|verify-no-changes|set-exit-if-changed)$/

/** With one of these it informs, keeps running or installs, and gives no verdict. */
const IDLE_FLAGS = setOf(`--help -h -help --version -version -V --watch --watchAll --watch-all --watch=true
  --watchAll=true --ui --looponfail --continuous --init --list --list-tests --listTests -list --collect-only --co
  --fixtures --markers --dry-run --showConfig --show-config --print-config --listFilesOnly --explain --clean
  --clearCache --install-types --show-only --summary`)
const IDLE_VERBS = setOf('watch dev serve init list help version')
/** Short flags that mean the same, for these programs only. */
const OWN_IDLE_FLAGS = new Map(
  Object.entries({
    ...{ tsc: '-w -v', 'vue-tsc': '-w -v', vitest: '-w -v', jest: '-v', eslint: '-v', mocha: '-w', webpack: '-w -v' },
    ...{ make: '-n -v -q -p', just: '-l -n -s --show', task: '-l --dry', rake: '-T', tox: '-l -a', nox: '-l' },
    ...{ ctest: '-N', ninja: '-n -t', xcodebuild: '-showBuildSettings -showdestinations', mvn: '-v' },
  }).map(([program, flags]) => [program, setOf(flags)]),
)

/** They run the project's tasks by name. */
const TASK_RUNNERS = setOf(`make gmake just task rake invoke poe mage turbo nx lerna moon gulp grunt composer mise
  gradle gradlew mvn mvnw sbt mill ant ninja xcodebuild`)
/** They run a script by name, or else a program. */
const PACKAGE_MANAGERS = setOf('npm pnpm yarn bun')
/** They run the rest of their words. */
const LAUNCHERS = setOf('npx pnpx bunx uvx corepack cross-env dotenv c8 nyc xvfb-run xcrun rtk')
/** The same, after the verb `run`, `exec` or the like. */
const ENVIRONMENTS = setOf(`uv poetry pipenv pdm hatch rye pixi pipx conda mamba micromamba coverage bundle rbenv asdf
  volta devbox doppler op infisical dotenvx`)
const INTERPRETERS = /^(?:python[\d.]*|py|node|tsx|ruby|php|perl|bash|sh|zsh|pwsh|powershell)$/

/** Flags whose value could pass for a task or a program. */
const VALUED = setOf(`--filter -F --prefix --workspace --cwd --dir --directory -C --project --package -p --with --python
  --extra --group --env-file --from -e --env -f --file --justfile --manifest-path --config -c --name -n --scope -pl
  --projects -x --exclude-task --tests -scheme -project -workspace -destination -configuration -target -sdk -u --user
  --workdir --volume --entrypoint --network --platform --profile --loglevel --source -ExecutionPolicy -W -X`)

/** Where the next word is that is neither a flag nor its value. `valued` has further flags that take one. */
function operandAt(words: string[], start: number, valued = ''): number {
  let at = start
  for (let word = words[at]; word && /^[-+]/.test(word); word = words[at]) {
    at += VALUED.has(word) || (word.length === 2 && valued.includes(word)) ? 2 : 1
  }
  return at
}

function operandsOf(words: string[]): string[] {
  const operands: string[] = []
  for (let at = operandAt(words, 1); at < words.length; at = operandAt(words, at + 1)) operands.push(words[at] ?? '')
  return operands
}

export function programName(word = ''): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
  return name.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, '')
}

const TASK_WORDS = tableOf({
  tests: 'test, tests, spec, specs, e2e, unit, unittest, pytest, vitest, jest, rspec, coverage',
  types: 'typecheck, typechecks, types, tsc, mypy, pyright',
  lint: 'lint, lints, eslint, clippy, vet, rubocop, ruff, ktlint, detekt, checkstyle',
  build: 'build, compile, assemble',
  other: 'check, checks, verify, validate, ci, precommit',
})
/** A task with one of these words prepares, serves or tidies. */
const OTHER_WORK = setOf(`watch dev serve start ui open debug clean setup teardown install init seed reset up down gen
  generate update deploy publish release report list prepare`)

/** By its name: `test:unit`, `check-types`, `:app:testDebugUnitTest`. */
function taskKind(task: string): CheckKind | undefined {
  if (!/^[\w:#@/-]{1,80}$/.test(task)) return undefined
  const words = task
    // Android's variant, and no debugger.
    .replace('Debug', '')
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .replace(/type[-_:]check/, 'typecheck')
    .replace('pre-commit', 'precommit')
    .split(/[-_:#]/)
    .filter(Boolean)
  if (words.some((word) => OTHER_WORK.has(word))) return undefined
  if (words.some((word) => FORMATS.test(word) || word === 'prettier' || word === 'spotless')) {
    return words.includes('check') ? 'lint' : undefined
  }
  const [first, last] = [TASK_WORDS.get(words[0] ?? ''), TASK_WORDS.get(words.at(-1) ?? '')]
  // `check-types` is a check, while `check-port` and `db:verify` may be anything.
  return words.length === 1 ? first : [first, last].find((kind) => kind && kind !== 'other')
}

/** One run of several tasks may fail in any of them. */
function tasksKind(tasks: string[]): CheckKind | undefined {
  const kinds = new Set(tasks.flatMap((task) => taskKind(task) ?? []))
  return kinds.size > 1 ? 'other' : [...kinds][0]
}

const SCRIPT = /^(?:(?:run[-_]?)?(?:all[-_]|unit[-_])?(tests?|checks?|lint|typecheck|build|verify|ci)(?:[-_]all)?)$/
/** A task that is a file, such as `mise-tasks/lint/go`. */
const TASK_FILE = /tasks\/(test|lint|build)\/[\w-]+$/

/** Of a project's own script, such as `./run-tests.sh`, or a file of tests. `test_idea.py` is more often a scratch file. */
function scriptKind(path: string): CheckKind | undefined {
  const name = programName(path)
  if (/\.(?:test|spec)\.[cm]?[jt]s$|_test\.rb$/.test(name)) return 'tests'
  if (/^test\.(?!sh|ps1)/.test(name) && !/\b(?:scripts|bin|tools)\b/.test(path)) return undefined
  const task = (SCRIPT.exec(name.replace(/\.(?:sh|bash|ps1|py|rb|[cm]?[jt]s)$/, '')) ?? TASK_FILE.exec(path))?.[1]
  return task && !/^\/(?:usr\/)?bin\//.test(path) ? taskKind(task) : undefined
}

function runnerKind(program: string, words: string[]): CheckKind | undefined {
  const tasks = operandsOf(words).filter((word) => !/^\d+$|=/.test(word))
  if (/^mvnw?$/.test(program) && tasks.some((task) => /^(?:package|install|verify)$/.test(task))) return 'build'
  if (tasks.some((task) => /^(?:add|require|remove|use|generate|g|show|tasks|ls|info|edit)$/.test(task)))
    return undefined
  if (program === 'mise' && tasks.length > 1 && !/^r(?:un)?$/.test(tasks[0] ?? '')) return undefined
  const isDefault = tasks.every((task) => task === 'all') && /^(?:g?make|ninja|xcodebuild)$/.test(program)
  const targets = words.flatMap((word) => /^--targets?=(.*)/.exec(word)?.[1]?.split(',') ?? [])
  return isDefault ? 'build' : tasksKind([...tasks, ...targets])
}

function checkerKind(program: string, words: string[]): CheckKind | undefined {
  const [verb = '', second] = operandsOf(words)
  if (IDLE_VERBS.has(verb)) return undefined
  if (FORMATTERS.has(program) || FORMATS.test(verb)) {
    return words.some((word) => ONLY_CHECKS.test(word)) ? 'lint' : undefined
  }
  if (program === 'deno' && verb === 'task') return taskKind(second ?? '')
  const kind = CHECKS.get(`${program} ${verb} ${second}`) ?? CHECKS.get(`${program} ${verb}`) ?? CHECKS.get(program)
  return kind === 'tests' && words.includes('--no-run') ? 'build' : kind
}

/** The words that a package manager runs as a program, or else the kind of its script. */
function packageStep(program: string, words: string[]): string[] | CheckKind | undefined {
  const valued = program === 'npm' ? '-w' : ''
  let at = operandAt(words, 1, valued)
  if (words[at] === 'workspace' || words[at] === 'workspaces') at = operandAt(words, at + 2)
  const verb = words[at] ?? ''
  if (/^(?:exec|dlx|x)$/.test(verb)) return words.slice(operandAt(words, at + 1, valued))
  if (verb === 'run' || verb === 'run-script') at = operandAt(words, at + 1, valued)
  else if (program === 'npm') return verb === 'test' || verb === 't' ? 'tests' : undefined
  else if (verb === 'ci') return undefined
  const name = words[at] ?? ''
  if (CHECKERS.has(name) && program !== 'npm') return words.slice(at)
  return taskKind(name) ?? (name.includes('.') ? scriptKind(name) : words.slice(at))
}

function interpreterStep(program: string, words: string[]): string[] | CheckKind | undefined {
  if (words.some((word) => /^-(?:[a-z]*c|e|p|n|Command)$/.test(word)) && !words.includes('-m')) return undefined
  const at = operandAt(words, 1)
  const flags = words.slice(1, at)
  if (program === 'node' || program === 'tsx') {
    if (words.includes('--test')) return 'tests'
    if (flags.includes('--run')) return taskKind(words[at] ?? '')
  }
  if (flags.includes('-m')) return words[at] === 'build' ? 'build' : words.slice(at)
  const script = programName(words[at])
  return CHECKERS.has(script) || TASK_RUNNERS.has(script) ? words.slice(at) : scriptKind(words[at] ?? '')
}

/** The words that `words` run in their turn, if they only provide a place or an environment. */
function launched(program: string, words: string[]): string[] | undefined {
  if (program === 'docker' || program === 'podman' || program === 'docker-compose') {
    let at = operandAt(words, 1)
    if (words[at] === 'compose') at = operandAt(words, at + 1)
    if (!/^(?:exec|run)$/.test(words[at] ?? '')) return undefined
    const container = operandAt(words, at + 1, '-w -v')
    return words.slice(at, container).some((word) => /^(?:-d|--detach)$/.test(word)) ? [] : words.slice(container + 1)
  }
  if (program === 'rtk' && words[1] === 'proxy') return words.slice(2)
  if (LAUNCHERS.has(program)) return words.slice(operandAt(words, 1))
  if (program === 'nix') {
    const at = words.findIndex((word) => word === '-c' || word === '--command')
    return at < 0 ? undefined : words.slice(at + 1)
  }
  if (program === 'go' && words[1] === 'tool') return words.slice(2)
  if (!ENVIRONMENTS.has(program) && program !== 'mise') return undefined
  let at = operandAt(words, 1)
  if (words[at] === 'tool') at++
  if (!(program === 'mise' ? /^(?:exec|x)$/ : /^(?:run|exec)$/).test(words[at] ?? '')) return undefined
  const [rest, dashes] = [operandAt(words, at + 1), words.indexOf('--', at)]
  return words.slice(program === 'mise' && dashes > 0 ? dashes + 1 : rest)
}

const MAX_WRAPPERS = 6

/** A program's words without those of `npx`, `uv run` and the like. */
export function unwrapped(outer: string[]): string[] {
  let words = outer
  for (let depth = 0; depth < MAX_WRAPPERS; depth++) {
    const inner = launched(programName(words[0]), words)
    if (!inner) break
    words = programWords({ words: inner })
  }
  return words
}

const KNOWN = new Set([
  ...[CHECKERS, FORMATTERS, TASK_RUNNERS, PACKAGE_MANAGERS, LAUNCHERS, ENVIRONMENTS].flatMap((names) => [...names]),
  ...setOf('cmake docker docker-compose podman dash cmd'),
])

/** A quick test that most commands fail. With no program, a command may assign another's output. */
export function mayRunCheck(program: string | undefined): boolean {
  return program === undefined || KNOWN.has(program) || INTERPRETERS.test(program) || /[\\/.A-Z]/.test(program)
}

/** `words` begin with the program. */
export function kindOf(outer: string[], depth = 0): CheckKind | undefined {
  const words = unwrapped(outer)
  const [path = ''] = words
  const program = programName(path).replace(/@[\w.^~-]+$/, '')
  let step: string[] | CheckKind | undefined
  if (TASK_FILE.test(path)) step = scriptKind(path)
  else if (PACKAGE_MANAGERS.has(program)) step = packageStep(program, words)
  else if (TASK_RUNNERS.has(program)) step = runnerKind(program, words)
  else if (INTERPRETERS.test(program)) step = interpreterStep(program, words)
  else if (CHECKERS.has(program) || FORMATTERS.has(program)) step = checkerKind(program, words)
  else if (program === 'cmake') step = words.includes('--build') && !words.includes('clean') ? 'build' : undefined
  else if (/[\\/]/.test(path)) step = scriptKind(path)
  // `uv run test` and `pdm run lint` name a task, where the shell's own `test` does not.
  else if (words !== outer && ENVIRONMENTS.has(programName(outer[0]))) step = taskKind(program)
  if (!step) return undefined
  const own = OWN_IDLE_FLAGS.get(program)
  if (words.some((word) => IDLE_FLAGS.has(word) || own?.has(word))) return undefined
  if (typeof step === 'string') return step
  return depth < MAX_WRAPPERS ? kindOf(step, depth + 1) : undefined
}

/** Whether it rewrites files to a linter's liking, which no edit in the record shows. */
export function isFormatter(outer: string[]): boolean {
  const words = unwrapped(outer)
  const program = programName(words[0])
  if (FORMATTERS.has(program)) return words.some((word) => /^(?:-w|--write|-i)$/.test(word)) || /^[bir]/.test(program)
  const isTool = PACKAGE_MANAGERS.has(program) || TASK_RUNNERS.has(program) || CHECKERS.has(program)
  return isTool && words.some((word) => /^(?:fmt|format|fix|--write)\b/.test(word))
}

/** Whether it prints something whenever it fails. A project's own script need not, and npm adds nothing to it. */
export function tellsOfFailure(outer: string[]): boolean {
  const words = unwrapped(outer)
  const program = programName(words[0])
  if (program === 'npm' || words.some((word) => /^(?:-s|--silent|--output-file.*)$/.test(word))) return false
  return CHECKERS.has(program) || TASK_RUNNERS.has(program) || PACKAGE_MANAGERS.has(program)
}
