// biome-ignore-all lint/suspicious/noTemplateCurlyInString: they are a shell's
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { verdictsOf } from '../../../src/model/work/checks/verdicts.ts'
import { planChecks } from '../../../src/model/work/checks.ts'
import { isProjectFile, nameInProject, needsChecking } from '../../../src/model/work/project-files.ts'
import { parseScript } from '../../../src/model/work/script.ts'

const CWD = '/home/dev/shop'
const checksIn = (command) => planChecks(parseScript(command), CWD).checks
const listOf = (text) => text.split(/\s*[,\n]\s*/).filter(Boolean)

function passedOf(command, exitCode, output) {
  const ending = { result: exitCode === 0 ? 'ok' : 'failed', exitCode, output }
  return verdictsOf(checksIn(command), ending).map(({ passed }) => passed)
}

const KINDS = {
  tests: `npm test, npm t, npm run test:unit, npm -w web run test, npm --prefix web test -- -t total, yarn test
    yarn workspace web test, pnpm --filter @shop/api test, pnpm -r test, pnpm exec vitest run, pnpm vitest, bun test
    npx -y jest@29, ./node_modules/.bin/mocha, node --test test/, node --run test, node src/cart.test.js, deno task test
    npx playwright test, turbo run test --filter=web, nx run-many -t test, nx run web:test, pytest -q, tox -e py312
    python3.12 -m pytest -p no:cacheprovider, python -m unittest, .venv/bin/pytest, uv run --with x pytest, pdm run test
    poetry run python manage.py test, coverage run -m pytest, go test ./..., go -C api test, cargo +nightly test
    cargo nextest run, make -C api -j 4 test, just test, mise run test:ci, mise exec go@1.24 -- go test, task test
    ./gradlew :app:testDebugUnitTest, .\\gradlew.bat clean test, mvn -q test, sbt test, bundle exec rspec, bin/rails test
    bundle exec rake test, mix test, dotnet test, swift test, xcodebuild -scheme Shop test, ctest, vendor/bin/phpunit
    php artisan test, docker compose exec -T web pytest, docker run --rm -v a:/a -w /a node:22 npm test
    bash -lc 'cd web && npm test', docker exec api sh -c "go test ./...", ./run-tests.sh, bash scripts/test.sh
    CI=1 timeout 60 npm test, doppler run --config ci -- bun test, nix develop -c cargo test, out=$(npm test 2>&1)`,
  types: `tsc --noEmit, npx tsc -p web, npm run typecheck, pnpm check-types, yarn type-check, mypy ., uvx pyright
    cargo check, pnpm --filter web exec tsc`,
  lint: `npm run lint, npm run lint:fix, npx eslint ., biome check, ruff check ., go vet ./..., golangci-lint run
    cargo clippy, npx prettier --check ., cargo fmt --check, npm run format:check, pre-commit run -a, shellcheck a.sh
    ./mise-tasks/lint/go`,
  build: `npm run build, go build ./..., cargo build, make, make -j8 all, cmake --build build, ./gradlew assemble
    mvn package, vite build, cargo test --no-run, ./build.sh`,
  other: 'npm run check, bun verify, make ci, make lint test, ./gradlew check',
}

describe('what is a check', () => {
  test.each(Object.keys(KINDS))('%s', (kind) => {
    const others = listOf(KINDS[kind]).filter(
      (command) =>
        checksIn(command)
          .map((check) => check.kind)
          .join() !== kind,
    )
    expect(others).toEqual([])
  })

  test('nothing that only speaks of one, informs, keeps running or installs', () => {
    const commands = listOf(`echo npm test, grep -r test ., test -f a, /usr/bin/test -d a, cat test.sh, which pytest
      command -v pytest, git commit -m "a; npm test", npm test --help, pytest --version, tsc -v, tsc -w, tsc --init
      jest --watch, npm test -- --watch, npm run test:watch, vitest watch, pytest --collect-only, go test -list .
      npm ci, pnpm ci, npm install jest, pnpm add -D vitest, yarn add eslint, pip install pytest, uv add pytest
      make -n test, make clean, just --list, mise which eslint, mise use test, npm run dev, npm run db:verify
      prettier --write ., cargo fmt, npm run format, cargo run, go run ., python test_idea.py, node test.js
      python -c "import pytest", bash -n test.sh, docker compose up -d, docker compose logs test, ls build, rm -r test
      docker exec -d web pytest, cd /tmp/idea && go test, git stash && npm test; git stash pop
      sed -i s/a/b/ a.js; npm test; git checkout a.js`)
    expect(commands.filter((command) => checksIn(command).length > 0)).toEqual([])
    expect(checksIn("cat > run.sh <<'EOF'\nnpm test\nEOF")).toEqual([])
  })

  test.each([
    ['(cd web && npm test); npm test', ['npm test (in web)', 'npm test']],
    ['cd web/ && tsc; cd ../api; tsc; cd -; tsc', ['tsc (in web)', 'tsc (in api)', 'tsc (in web)']],
    ['bash -c "cd web; tsc"; { cd api; }; tsc', ['tsc (in web)', 'tsc (in api)']],
    ['cd ~/library && tsc', ['tsc (in ~/library)']],
  ])('its name says where it ran: %j', (command, names) => {
    expect(checksIn(command).map(({ name }) => name)).toEqual(names)
  })

  test('its name is the same whatever stands around it, and is masked', () => {
    const names = ['npm test', 'cd . && CI=1 npm test 2>&1 | tail -5'].map((command) => checksIn(command)[0].name)
    expect(names).toEqual(['npm test', 'npm test'])
    expect(JSON.stringify(checksIn('pytest --password=Zx81kqPw77; echo "password=Zx81kqPw77 $?"'))).not.toContain(
      'Zx81',
    )
  })
})

describe('by the exit status', () => {
  test.each([
    ['npm test', true, false],
    ['cd web && npm test 2>&1', true, false],
    ['git pull; npm test', true, false],
    ['npm test && echo fine', true, false],
    ['(cd web && npm test)', true, false],
    ['{ npm test; }', true, false],
    ['npm test || exit 1', true, false],
    ['set -o pipefail; npm test | tail', true, false],
    ['bash -eo pipefail -c "npm test | tee log; echo fine"', true, false],
    ['npm ci && npm test', true, null],
    ['npm test && git diff | head', true, null],
    ['set -e\nnpm ci\nnpm test\ngit status', true, null],
    ['set -o pipefail; npm test | grep fail', true, null],
    ['npm test | tail', null, null],
    ['npm test; echo done', null, null],
    ['npm test || true', null, null],
    ['npm test &', null, null],
    ['! npm test', null, null],
    ['[ -f skip ] || npm test', null, null],
    ['(npm test && echo fine) | tail', null, null],
    ['{ npm test; } | tail', null, null],
    ['bash -c "npm test" | tail', null, null],
    ['(set -o pipefail; true); npm test | tail', null, null],
    ['set -e; npm test && echo fine; ls', null, null],
    ['if npm test; then ls; fi', null, null],
    ['for each in a b; do npm test; done', null, null],
  ])('%j', (command, onSuccess, onFailure) => {
    expect([passedOf(command, 0, 'text'), passedOf(command, 1, 'text')]).toEqual([[onSuccess], [onFailure]])
  })

  test('a status of 1 that the client takes for a success proves nothing', () => {
    const [{ passed }] = verdictsOf(checksIn('npm test && grep a b'), { result: 'ok', exitCode: 1 })
    expect(passed).toBe(null)
  })

  test.each([
    [130, ''],
    [124, 'Tests:       1 failed, 1 total'],
    [2, 'make: *** [test] Error 137'],
  ])('one that was cut short has not failed: %d, %j', (exitCode, output) => {
    expect(passedOf('cd web && npm test', exitCode, output)).toEqual([null])
  })

  test.each([
    [127, 'text'],
    [254, 'npm error enoent Could not read package.json'],
    [1, 'npm error Missing script: "test"'],
    [1, 'bash: line 1: cd: web: No such file or directory'],
    [1, 'sh: 1: vitest: not found'],
    [1, '/usr/bin/python: No module named pytest'],
    [2, "make: *** No rule to make target 'test'.  Stop."],
    [1, 'No test files found, exiting with code 1'],
    [1, 'FAIL\t./api [setup failed]\nopen /cache/go-build/a: operation not permitted\nFAIL'],
  ])('one that could not start is none: %d, %j', (exitCode, output) => {
    expect(passedOf('cd web && npm test', exitCode, output)).toEqual([])
  })

  test('a test that prints "command not found" has still failed', () => {
    expect(passedOf('npm test', 1, 'git: command not found\n# fail 1')).toEqual([false])
  })

  test('one that was refused is none, and one that still runs is unknown', () => {
    expect(verdictsOf(checksIn('npm test'), { result: 'refused' })).toEqual([])
    expect(verdictsOf(checksIn('npm test'), { result: 'unfinished', output: '# fail 1' })[0].passed).toBe(null)
  })
})

describe('by the output', () => {
  test.each([
    ['jest', 'Tests:       3 passed, 3 total', 'Tests:       1 failed, 2 passed, 3 total'],
    ['vitest', ' Tests  3 passed (3)', ' Test Files  1 failed | 1 passed (2)\n Tests  3 passed (3)'],
    ['vitest', '\x1b[2m Tests \x1b[22m \x1b[32m3 passed\x1b[39m (3)', ' Tests  3 passed (3)\n Errors  1 error'],
    ['node --test', '# pass 2\n# fail 0', 'ℹ pass 1\nℹ fail 1'],
    ['bun test', ' 9 pass\n 0 fail', ' 9 pass\n 0 fail\n 2 errors'],
    ['mocha', '  3 passing (8ms)', '  2 passing (8ms)\n  1 failing'],
    ['pytest', '===== 3 passed, 1 xfailed in 0.12s =====', '1 failed, 2 passed in 0.12s'],
    ['python -m unittest', 'Ran 3 tests in 0.1s\n\nOK', 'Ran 3 tests in 0.1s\n\nFAILED (failures=1)'],
    ['go test ./...', 'ok  \tshop/a\t0.1s', 'FAIL\tshop/a\t0.1s\nok  \tshop/b\t(cached)\nFAIL'],
    ['cargo test', 'test result: ok. 3 passed; 0 failed', 'error[E0308]: mismatched types'],
    ['rspec', '3 examples, 0 failures', '3 examples, 1 failure'],
    ['mix test', '1 doctest, 3 tests, 0 failures', '3 tests, 2 failures'],
    ['phpunit', 'OK (3 tests, 5 assertions)', 'FAILURES!'],
    ['dotnet test', 'Passed!  - Failed:     0, Passed:     3', 'Failed!  - Failed:     1, Passed:     2'],
    ['./gradlew test', 'BUILD SUCCESSFUL in 2s', 'BUILD FAILED in 2s'],
    ['mvn test', '[INFO] BUILD SUCCESS', '[ERROR] Tests run: 3, Failures: 1, Errors: 0'],
    ['turbo test', ' Tasks:    3 successful, 3 total', 'web:test: 0 fail\n ERROR  run failed: command  exited (1)'],
    ['npm run typecheck', '\n> shop@1.0.0 typecheck\n> tsc\n', "a.ts(1,2): error TS2304: Cannot find name 'b'."],
    ['mypy .', 'Success: no issues found in 3 source files', 'Found 1 error in 1 file (checked 3 source files)'],
    ['eslint .', '✖ 2 problems (0 errors, 2 warnings)', '✖ 2 problems (1 error, 1 warning)'],
    ['ruff check', 'All checks passed!', 'Found 2 errors.'],
    ['make', '', 'make: *** [Makefile:2: all] Error 1'],
  ])('%s, behind a pipe', (check, success, failure) => {
    const command = `${check} 2>&1 | tail -20`
    expect([passedOf(command, 0, success), passedOf(command, 0, failure)]).toEqual([[true], [false]])
  })

  test.each([
    ['npm test | tail', ''],
    ['npm test | tail', '✓ reports 2 failed payments\nError: logged on purpose'],
    ['tsc | tail', undefined],
    ['tsc | grep cart', ''],
    ['timeout 5 tsc | tail', ''],
    ['tsc > log; true', ''],
    ['npm run lint 2>/dev/null | tail -20', '\n> shop@1.0.0 lint\n> eslint .\n'],
    ['npm run lint 2>&1 | tail -20', '\n> shop@1.0.0 lint\n> node lint.js\n'],
    ['npm run lint 2>&1 | head -5', '\n> shop@1.0.0 lint\n> eslint .\n\n\n'],
    ...[
      'go vet ./... 2>/dev/null | head',
      'go vet 2>&- ; true',
      'go vet 2>>errors; true',
      'exec 2>/dev/null; go vet; true',
      '(go vet; true) 2>/dev/null',
      '{ go vet; true; } 2>/dev/null',
      '{ tsc; true; } | grep a',
      'for each in a b; do tsc; done >/dev/null',
      'bash -c "go vet; true" 2>/dev/null',
      'bash -c "tsc; true" | grep -v a',
      'tsc --noEmit 2>&1 | grep -v calc.ts',
      'tsc | grep -v TS2322 | head -20',
      'tsc | tail -n +20',
      'eslint . | tail -1',
      'npm run -s lint | tail',
      './lint.sh | tail',
    ].map((command) => [command, '']),
    ['go test ./... | head -2', 'ok  \tshop/a\t0.1s\nok  \tshop/b\t0.1s'],
    ['go test ./... | grep ok', 'ok  \tshop/a\t0.1s'],
    ['npm test | tail -1; cat old.log', '# fail 1'],
    ['npm run check | tail', `# fail 0\n${'a line of the linter\n'.repeat(9)}`],
  ])('%j with %j tells nothing', (command, output) => expect(passedOf(command, 0, output)).toEqual([null]))

  test.each([
    ['npm test; echo "exit: $?"', 'exit: 0', true],
    ['npm test > log 2>&1; echo $?', '1', false],
    ['npm test | tail; echo "exit: $?"', 'exit: 0', null],
    ['npm test | tail; echo "exit: ${PIPESTATUS[0]}"', 'exit: 2', false],
    ['npm test > log; rc=$?; tail log; echo "rc=$rc"', 'rc=1', false],
    ['npm ci && npm test; echo "exit: $?"', 'exit: 1', null],
    ['npm test; echo "exit: $?"', 'exit: 127', null],
    ['npm test && echo GOOD || echo BAD', 'GOOD', true],
    ['npm test && echo GOOD || echo BAD', 'BAD', false],
    ['npm test | tail && echo GOOD', 'GOOD', null],
  ])('%j prints %j', (command, output, passed) => expect(passedOf(command, 0, output)).toEqual([passed]))

  test.each([
    ['tsc && npm test', 1, 'text', [null, null]],
    ['tsc && npm test', 1, '# fail 1', [true, false]],
    ['tsc && npm test', 2, 'a.ts(1,2): error TS2304: no', [false]],
    ['go build && go test', 1, 'a_test.go:1:2: undefined: b\nFAIL\tshop [build failed]', [true, false]],
    ['npm test && git push', 1, '# fail 0\nrejected', [true]],
    ['tsc | head; npm test | tail', 0, '# fail 0', [true, true]],
    ['jest a | tail; jest b | tail', 0, 'Tests: 1 failed, 1 total\nTests: 1 passed, 1 total', [false, true]],
    ['jest a | tail; jest b | tail', 0, 'Tests: 1 failed, 1 total', [null, null]],
    ['tsc; echo "exit $?"; eslint .; echo "exit $?"', 0, 'exit 0\nexit 1', [true, false]],
  ])('several: %j, exit %d, %j', (command, exitCode, output, passed) => {
    expect(passedOf(command, exitCode, output)).toEqual(passed)
  })
})

test('a verdict from the exit status alone is what a shell would have done', () => {
  const part = fc.record({
    program: fc.constantFrom('jest', 'tsc', 'other'),
    succeeds: fc.boolean(),
    next: fc.constantFrom('&&', '||', '|', ';'),
  })
  const holds = (parts, pipefail) => {
    const ran = new Map()
    let [status, skips, pipeline] = [true, false, []]
    parts.forEach(({ program, succeeds, next }, index) => {
      if (!skips) ran.set(`${program} ${index}`, succeeds)
      pipeline.push(succeeds)
      if (next === '|' && index < parts.length - 1) return
      if (!skips) status = pipefail ? pipeline.every(Boolean) : succeeds
      skips = (next === '&&' && !status) || (next === '||' && status)
      pipeline = []
    })
    const script = parts.map(
      ({ program, next }, index) => `${program} ${index} ${index < parts.length - 1 ? next : ''}`,
    )
    const checks = checksIn(`${pipefail ? 'set -o pipefail; ' : ''}${script.join(' ')}`)
    for (const { name, passed } of verdictsOf(checks, { result: status ? 'ok' : 'failed', output: 'text' })) {
      if (passed !== null) expect(passed).toBe(ran.get(name))
    }
  }
  fc.assert(fc.property(fc.array(part, { minLength: 1, maxLength: 5 }), fc.boolean(), holds), {
    seed: 1,
    numRuns: 3000,
  })
})

test('only code of the project outdates a check', () => {
  const code = listOf('src/a.ts, package.json, CMakeLists.txt, docs/conf.py, src/$id.tsx, .claude/worktrees/a/src/a.ts')
  const prose = listOf('README.md, docs/a.rst, LICENSE, .gitignore, logo.png, .github/workflows/ci.yml')
  const others = listOf('PLAN.md, tmp/a.js, scratch_a.py, run.log, .claude/plans/a.md, $DIR/a.sh')
  const all = [...code, ...prose, ...others]
  expect(all.filter((path) => needsChecking(`${CWD}/${path}`, CWD))).toEqual(code)
  expect(all.filter((path) => isProjectFile(`${CWD}/${path}`, CWD))).toEqual([...code, ...prose])
  expect(['/tmp/a.js', '/home/dev/shop-2/a.js'].filter((path) => needsChecking(path, CWD))).toEqual([])
  expect([needsChecking('/tmp/shop/a.js', '/tmp/shop'), needsChecking('c:\\Shop\\a.cs', 'C:\\shop')]).toEqual([
    true,
    true,
  ])
})

test('a file is named from its project, in any spelling of a Windows drive', () => {
  expect([nameInProject('C:\\shop\\a.cs', 'c:\\shop'), nameInProject('/a/b', '/c')]).toEqual(['a.cs', '/a/b'])
})
