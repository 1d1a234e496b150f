import fc from 'fast-check'
import { expect, test } from 'vitest'
import { detailLine } from '../../../src/clients/shared/records.ts'
import { withoutFileValues } from '../../../src/model/work/secret-files.ts'
import { storedOf } from '../../support/folded.js'

/** All that is kept of a command that failed. */
function keptOf(command, output = '') {
  const { summary, entries, records } = storedOf([
    { type: 'toolStarted', id: 'a', name: 'Bash', detail: detailLine({ command }), at: 1 },
    { type: 'toolStarted', id: 'b', name: 'shell', detail: command, at: 1 },
    { type: 'waiting', reason: 'permission', detail: command, at: 1 },
    { type: 'commandRun', id: 'a', command, at: 1 },
    { type: 'commandEnded', id: 'a', result: 'failed', exitCode: 1, output, at: 2 },
  ])
  return JSON.stringify([summary, entries, records])
}

const WRITES = [
  "printf 'A=walrus\\n' >> .env",
  "printf 'A=walrus\nB=walrus\n' > web/.env.local",
  `printf 'A=walrus\\n${'B=c\\n'.repeat(3000)}' > .env`,
  "printf '%s=%s\\n' A walrus >> .env",
  'echo A=walrus | sudo tee -a /etc/shop.env',
  "cat > .env <<'EOF'\n# walrus\nexport A='a walrus'\nEOF\nnode x.js",
  'cat <<EOF | tee secrets.yaml\na:\n  b: walrus\nEOF',
  'cat > a.key <<EOF\nwalrus\nwalrus=\nEOF',
  'cat >> .env <<< "A=walrus"',
  "sed -i.bak 's/^A=.*/A=walrus/' .env",
  '{ echo A=walrus; echo B=walrus; } > .env',
  '(echo A=walrus; echo B=walrus) > .env',
  'V=walrus; echo "A=$V" >> .env',
  'echo A=walrus > next && mv next .env',
  `ssh web "echo 'A=walrus' >> .env"`,
  'echo "machine a login walrus" > ~/.netrc',
  `python3 -c "open('.env', 'a').write('A=walrus')"`,
  `node - <<EOF\nfs.appendFileSync('.env', 'A=walrus\\nB=walrus')\nEOF`,
  'Add-Content .env "A=walrus"',
]

test.each(WRITES.map((command) => [command.slice(0, 60), command]))('no value is kept of %j', (_, command) => {
  expect(keptOf(command)).not.toContain('walrus')
  expect(withoutFileValues(withoutFileValues(command))).toBe(withoutFileValues(command))
})

test('the names and the rest of the command stay', () => {
  expect(withoutFileValues(`echo go; printf 'A=b\\nC="d"\\n' >> .env && npm test`)).toBe(
    `echo go; printf 'A=[masked]\\nC="[masked]"\\n' >> .env && npm test`,
  )
})

test.each([
  'echo A=b >> .env.example',
  'echo .env >> .gitignore',
  'cp .env.example .env && PORT=3 npm start',
  "sed 's/=.*//' .env",
  'openssl rand -hex 32 > a.key',
  'git commit -m "Read A=b from .env"',
  'cat > a.js <<EOF\nconst A=process.env\nEOF',
])('%j stays as it is', (command) => expect(withoutFileValues(command)).toBe(command))

test.each([
  'cat .env; node x.js',
  "grep -E 'A|B' web/.env* | cut -d= -f2; false",
  'bash -c "head .env.local"',
  'export $(xargs < .env) && node x.js',
  'source .env; echo $A; false',
  `python3 -c "print(open('.env').read()); 1/0"`,
  'env | sort; false',
  'docker exec web printenv A',
  'node x.js; set',
])('%j keeps no excerpt', (command) => expect(keptOf(command, 'walrus')).not.toContain('walrus'))

test.each([
  'source .env && npm test | tail',
  'node --env-file=.env x.js',
  'env A=1 node x.js',
  'set -e; cat .env.example; false',
  'grep -r process.env src',
])('%j keeps its excerpt', (command) => expect(keptOf(command, 'walrus')).toContain('walrus'))

test('whatever stands around a write, its value goes', () => {
  const around = fc.constantFrom('ls', 'cd a', 'cat <<E\n"\nE\ntrue', "echo 'é;'", '(a | b)', 'x=$(date)')
  const holds = (before, write, after) => !withoutFileValues([...before, write, ...after].join('\n')).includes('walrus')
  fc.assert(fc.property(fc.array(around), fc.constantFrom(...WRITES), fc.array(around), holds), { seed: 1 })
})
