// What a check's output says of it: the lines with which runners sum up, and those of a check that never got going.
import type { CheckKind } from '../work.ts'

export interface Finding {
  passed: boolean
  /** The kinds of check that print such a line. */
  kinds: readonly CheckKind[]
  /** `run`: it sums up one run. `part`: one package or file of a run, so more may follow. */
  covers: 'run' | 'part'
}

const TESTS = ['tests', 'other'] as const
const LINT = ['lint', 'other'] as const
const TYPES = ['types', 'lint', 'other'] as const
const BUILD = ['build', 'other'] as const
const COMPILED = ['types', 'lint', 'build', 'other'] as const
const ANY = ['tests', 'types', 'lint', 'build', 'other'] as const

type Rule = [kinds: Finding['kinds'], covers: Finding['covers'], line: RegExp, failure?: RegExp | true]

/** A line that matches is a pass, unless `failure` is true or matches it too. The first rule that matches decides. */
const RULES: Rule[] = [
  // Jest, Vitest, Pest
  [TESTS, 'run', /^Tests:? +\d+ (?:passed|failed|skipped|todo)\b.*(?:total|\))$/, /[1-9]\d* failed/],
  [TESTS, 'part', /^(?:Test Suites:|Test Files) +[1-9]\d* failed|^Errors +[1-9]\d* errors?$/, true],
  // Node's runner and TAP, Bun
  [TESTS, 'run', /^[#ℹ] fail +\d+$|^\d+ fail$/, /[1-9]/],
  [
    TESTS,
    'part',
    /^[#ℹ] cancelled [1-9]|^not ok \d+ (?!.*# (?:TODO|SKIP))|^\(fail\) |^[1-9]\d* errors?$|^✖ failing tests:/,
    true,
  ],
  // pytest, unittest
  [TESTS, 'run', /^(?:=+ )?\d+ (?:passed|failed|errors?)\b[\w ,]* in [\d.]+ ?s/, /[1-9]\d* (?:failed|error)/],
  [TESTS, 'run', /^FAILED \((?:failures|errors)=/, true],
  [TESTS, 'part', /^(?:FAILED|ERROR) \S+\.py(?:::|$| - )/, true],
  // Mocha, Playwright, Deno
  [TESTS, 'part', /^\d+ (?:passing|passed) \([\d.]+ ?m?[smh]\)$/],
  [TESTS, 'part', /^[1-9]\d* (?:failing|failed)$/, true],
  [TESTS, 'run', /^(?:ok|FAILED) \| \d+ passed/, /^FAILED/],
  // Go, and the line of one file in Jest and Vitest
  [TESTS, 'part', /^ok +\t?\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)|^PASS$/],
  [TESTS, 'part', /^--- FAIL: |^FAIL$|^FAIL\s+\S*[/.]|^FAIL\t/, true],
  [TESTS, 'run', /^DONE \d+ tests.* in [\d.]+s$/, /failure|error/],
  [TESTS, 'part', /^test result: (?:ok|FAILED)\./, /FAILED\./],
  [TESTS, 'run', /^Summary \[.*\] +\d+(?:\/\d+)? tests? run:/, /[1-9]\d* failed/],
  // RSpec, ExUnit, Bats, Minitest, XCTest
  [
    TESTS,
    'run',
    /^(?:Executed )?(?:\d+ \w+, ){0,3}[1-9]\d* (?:examples?|(?:doc)?tests?|runs?|assertions?), (?:with )?\d+ failures?/,
    /[1-9]\d* (?:failure|error|invalid)/,
  ],
  // PHPUnit, JUnit, .NET, CTest, Dart, Xcode
  [TESTS, 'run', /^OK \(\d+ tests?, \d+ assertions?\)|^(?:FAILURES|ERRORS)!$/, /!$/],
  [TESTS, 'part', /^(?:\[\w+\] )?Tests run: [1-9]\d*, Failures: \d+, Errors: \d+/, /(?:Failures|Errors): [1-9]/],
  [TESTS, 'part', /^(?:Passed|Failed)! +- Failed: /, /^Failed/],
  [TESTS, 'run', /^\d+% tests passed, \d+ tests? failed/, /, [1-9]/],
  [TESTS, 'run', /(?:^|: )(?:All tests passed!|Some tests failed\.)$|^\*\* TEST (?:SUCCEEDED|FAILED) \*\*/, /failed/i],

  [COMPILED, 'part', /(?:^|[:-] )error TS\d+: /, true],
  [TYPES, 'run', /^Success: no issues found|^All checks passed!$|^No issues found!/],
  [TYPES, 'run', /^Found [1-9]\d* errors?(?: in |\.$)(?!.*\b0 remaining)/, true],
  [
    TYPES,
    'run',
    /^\d+ errors?, \d+ warnings?, \d+ (?:information|note)|^svelte-check found \d+ error/,
    /[1-9]\d* error/,
  ],
  [LINT, 'run', /^✖ \d+ problems? \([1-9]\d* errors?|^ESLint found too many warnings|Code style issues found/, true],
  [LINT, 'part', /^✖ \d+ problems? \(0 errors|^Checked \d+ files? in .* No fixes applied\.$/],
  [LINT, 'run', /^0 issues\.$|^[1-9]\d* issues:$|^Found \d+ warnings? and \d+ errors?/, /^[1-9]|and [1-9]/],
  [LINT, 'run', /^\d+ mods\/funs, found /, /found \d/],
  [TYPES, 'run', /^done \((?:passed successfully|warnings were emitted)\)$/, /warnings/],
  [LINT, 'part', /^\S+:\d+(?::\d+)? (?:error )?MD\d+\//, true],
  [LINT, 'run', /^All matched files use Prettier|^✔ No ESLint warnings|^\d+ files? inspected, no offenses/],
  [LINT, 'run', /^\d+ files? inspected, \d+ offenses? detected(?!.* corrected)/, true],

  [ANY, 'part', /^error(?:\[E\d+\]: |: could not compile )|^\*\* \((?:CompileError|Mix\) Compilation failed)/, true],
  [['tests', 'lint', 'other'], 'part', /^(?:vet: )?[\w./-]+_test\.go:\d+:\d+: /, true],
  [COMPILED, 'part', /^(?:vet: )?[\w./-]+\.go:\d+:\d+: (?!warning)/, true],
  [COMPILED, 'run', /^Finished .{1,60} target\(s\) in /],
  [
    BUILD,
    'part',
    /^✓ built in |\[build\] Complete!$|^Generated \w+ app$|^Build succeeded\.|^Build complete!|^\*\* BUILD SUCCEEDED|compiled successfully in /,
  ],
  [BUILD, 'part', /^error during build:|^Failed to compile\.|^\*\* BUILD FAILED|^ninja: build stopped/, true],
  // Gradle and Maven, Turborepo and Nx
  [ANY, 'run', /^(?:\[INFO\] )?(?:BUILD (?:SUCCESS|FAIL)|Build FAILED\.)/, /FAIL/],
  [ANY, 'run', /^Tasks: +([1-9]\d*) successful, \1 total|^NX +Successfully ran target/],
]

/** What `make` or a package manager adds when a task fails, for whatever reason. */
const TASK_FAILED =
  /^(?:g?make(?:\[\d+\])?: \*\*\* .*Error \d+$|ELIFECYCLE |npm (?:error|ERR!) Lifecycle script|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|error Command failed with exit code|error: script ".*" exited with code|error: Recipe .* failed|ERROR +run failed|\[[\w:-]+\] ERROR task failed|task: Failed to run task)/

const KILLED =
  /(?:exit(?:ed with)? code|Error|exit status) \(?(?:124|130|137|143)\b|^Terminated\b|^Killed\b|^KeyboardInterrupt|^signal: (?:killed|interrupt|terminated)/i
/** The program, its task, its input or its rights were missing. */
const DID_NOT_RUN = new RegExp(
  [
    /command not found|^\S*sh: (?:\d+: )?\S+: not found$|is not recognized as|^(?:\S*sh|env|\(eval\)):.*(?:no such file|permission denied|no matches found|syntax error|parse error)/,
    /\bcd:.*(?:no such file|can't cd|not a directory)|Failed to spawn|executable file not found|spawn \S+ ENOENT/,
    /missing script|_NO_SCRIPT|_NO_IMPORTER|No projects matched|(?:Command|Script|Task) ["'`]\S+ not found|Script not found|could not determine executable|This is not the tsc command/,
    /No rule to make target|no makefile found|does not contain recipe|No justfile|no task .* found|Could not (?:find|read) (?:`?Cargo\.toml|package\.json|task)/,
    /cannot find main module|does not contain main module|go\.mod file not found|matched no packages|directory not found|no go files|no packages to test|^pattern \S+: |MSB100[39]|TS505[78]|couldn't find (?:an? |the )?(?:eslint\.config|configuration file)/,
    /No module named '?(?:pytest|mypy|ruff|flake8|pylint|tox)\b|file or directory not found|No tests? (?:files )?(?:were )?found|no tests ran|did not match any test files|Tests need "\.test"/,
    /^(?:\w+: )?(?:error:? )?(?:unknown|unrecognized|unexpected|invalid|no such) (?:option|flag|argument|(?:sub)?command)|flag provided but not defined|error: unrecognized arguments/,
    /operation not permitted|read-only file system|Cannot connect to the Docker daemon|service "\S+" is not running|Could not resolve host|no such host|ENOTFOUND registry|parallel golangci-lint is running|are not trusted|is configured to use \w+$|^Doppler Error/,
    /(?:exit(?:ed with)? code|Error|exit status) \(?12[67]\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
)

/** A line that a runner prints whatever comes of it, a heading, or a compiler's warning. */
const SAYS_NOTHING =
  /^(?:$|[>$#] |===|---(?: .* ---)?$|\[[\w:-]+\] \$ |npm (?:warn|notice) |yarn run v|Done in )|: warning: |\[no test files\]$/
/** What agents echo to see that a command came to its end. */
const MARKER = /^(?:\w+[ _-])?(?:ok|done)$/i
const LINES_AFTER_SUMMARY = 5
/** Before each line of a package in a monorepo: `web:test: ` or `apps/web test: `. */
const PACKAGE_PREFIX = /^(?:[\w@/.-]+[: ][a-z][\w:-]*: +|\[[\w:-]+\] +(?!ERROR|Tests run|BUILD|\$))/
/** Lines of results are short, and a bound keeps the patterns quick. */
const LINE_CHARS = 300

export interface OutputReading {
  findings: Finding[]
  hasFailedTask: boolean
  didNotRun: boolean
  wasKilled: boolean
  /** Little or nothing follows the line with which a whole run passed. */
  endsWithPass: boolean
  /** The lines that say anything. */
  spoken: string[]
}

/** `lines` are inert and trimmed. */
export function readOutput(lines: string[]): OutputReading {
  const reading: OutputReading = {
    findings: [],
    hasFailedTask: false,
    didNotRun: false,
    wasKilled: false,
    endsWithPass: false,
    spoken: [],
  }
  let previous = ''
  let passedAt = Number.NEGATIVE_INFINITY
  for (const whole of lines) {
    const line = whole.slice(0, LINE_CHARS)
    if (SAYS_NOTHING.test(line) && !line.startsWith('# fail') && !line.startsWith('# cancelled')) {
      if (!line.startsWith('===') || !/\d (?:passed|failed|error)|no tests ran/.test(line)) continue
    }
    if (!MARKER.test(line)) reading.spoken.push(line)
    const bare = line.replace(PACKAGE_PREFIX, '')
    const finding = findingIn(line) ?? (bare === line ? undefined : findingIn(bare, 'part'))
    if (finding) reading.findings.push(finding)
    else if (/^OK\b/.test(line) && /^Ran [1-9]\d* tests? in /.test(previous)) {
      reading.findings.push({ passed: true, kinds: TESTS, covers: 'run' })
    }
    if (finding?.passed && bare === line) passedAt = reading.spoken.length
    reading.hasFailedTask ||= TASK_FAILED.test(line)
    reading.didNotRun ||= DID_NOT_RUN.test(bare) && !/\bWARN/.test(line)
    reading.wasKilled ||= KILLED.test(bare) && !/\bWARN/.test(line)
    previous = line
  }
  return { ...reading, endsWithPass: reading.spoken.length - passedAt <= LINES_AFTER_SUMMARY }
}

function findingIn(line: string, atMost?: 'part'): Finding | undefined {
  const rule = RULES.find(([, , pattern]) => pattern.test(line))
  if (!rule) return undefined
  const [kinds, covers, , failure] = rule
  return { passed: failure !== true && !failure?.test(line), kinds, covers: atMost ?? covers }
}
