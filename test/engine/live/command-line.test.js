import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CLIENTS } from '../../../src/clients/index.ts'
import { optionsOf } from '../../../src/engine/live/command-line.ts'
import { resumeFlags } from '../../../src/engine/sessions/resume-flags.ts'
import { fakeMachine } from '../../support/perch.js'

const clientOf = (name) => CLIENTS.find((each) => each.name === name)
const ENV = { home: '/nowhere', platform: 'linux', variables: {} }

const read = (name, args, platform = 'linux') =>
  optionsOf(1, clientOf(name).options, fakeMachine([{ pid: 1, cwd: '/', args }]), platform)

function flagsOf(name, args, { recorded = {}, mayLoosen = false } = {}) {
  const run = JSON.stringify({ pid: 1, startedAt: 1, options: read(name, args) })
  const row = { run, options: JSON.stringify({ options: recorded }), updatedAt: 2, root: '/nowhere', cwd: null }
  return resumeFlags(row, clientOf(name), ENV, mayLoosen)
}

test.each([
  ['claude', 'claude -p --bg --worktree a --tmux --session-id b --fork-session --name c go', ''],
  ['claude', 'claude --add-dir usr tmp --model opus -- --agent a', '--model opus --add-dir /usr --add-dir /tmp'],
  ['codex', 'codex resume id -pdeep -c model="o3" -c api.key=abc -i a.png go', '--profile deep --model o3'],
  ['codex', 'codex -s read-only -a untrusted --search', '--sandbox read-only --ask-for-approval untrusted --search'],
  ['codex', 'codex --yolo', '--sandbox workspace-write --ask-for-approval on-request'],
  [
    'gemini',
    'node --max-old-space-size=9 /bin/gemini -m pro -i go --approval-mode plan',
    '--model pro --approval-mode plan',
  ],
  [
    'gemini',
    'gemini --include-directories usr,tmp --sandbox=false -y',
    '--include-directories /usr --include-directories /tmp',
  ],
  ['qwen', 'qwen --add-dir tmp --openai-api-key abc --approval-mode auto-edit', '--include-directories /tmp'],
  [
    'copilot',
    'copilot --model a --plan --deny-tool shell --add-dir tmp --allow-all-tools',
    '--add-dir /tmp --deny-tool shell',
  ],
  ['opencode', 'opencode -m lab/a --agent plan --auto --pure', '--pure'],
  ['cursor', 'cursor-agent --model a --plan --force', '--model a --mode plan'],
  ['kiro', 'kiro-cli chat --agent a --trust-all-tools', '--agent a'],
  ['qoder', 'qodercli -m a --permission-mode accept_edits', '--model a'],
])('%s: `%s` gives "%s"', (name, line, expected) => {
  expect(flagsOf(name, line.split(' ')).given.flat().join(' ')).toBe(expected)
})

test.each([
  ['pro', 'gemini-3-pro-preview', 'pro'],
  ['auto', 'gemini-3-flash', 'auto'],
  ['gemini-3-pro', 'gemini-3-pro-customtools', 'gemini-3-pro'],
  ['gemini-3-flash', 'gemini-3-flash-lite', 'gemini-3-flash-lite'],
])('started with the model %s and last answered by %s, it gets %s', (named, model, expected) => {
  expect(flagsOf('gemini', ['gemini', '-m', named], { recorded: { model: [model] } }).given).toEqual([
    ['--model', expected],
  ])
})

test('Copilot is said to bring back "Allow All" only while it has it', () => {
  const returning = (permissions) => flagsOf('copilot', ['copilot', '--yolo'], { recorded: { permissions } }).returning
  expect([returning(['all']).length, returning([]).length]).toEqual([1, 0])
})

test.each([
  ['claude --resume id --model opus explain --add-dir /', { model: ['opus'] }],
  ['claude --add-dir /usr --effort low', { folders: ['/usr'], effort: ['low'] }],
  ['claude --add-dir /My Files --effort low', { folders: null }],
  ['claude --append-system-prompt never --add-dir /', { addedPrompt: null }],
  ['claude --name why --add-dir /', {}],
  ['claude --add-dir usr tmp --bare', { folders: ['/usr', '/tmp'], bare: [] }],
  ['claude --disallowedTools Bash(rm -rf:*) Edit --bare', { denied: ['Bash(rm -rf:*)', 'Edit'], bare: [] }],
  ['claude --disallowedTools Bash(rm -rf', { denied: null }],
])('where ps splits at every space, no part of a text passes for a flag: %s', (line, expected) => {
  expect(read('claude', line.split(' '), 'darwin')).toEqual(expected)
})

const settings = (value) => ['claude', '--settings', JSON.stringify(value)]
const hook = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } })

test.each(
  [
    [['claude', '--settings', '/gone.json'], 'settings'],
    [['claude', '--settings', '{"permissions":'], 'settings'],
    [['claude', '--plugin-dir', '/gone'], 'plugins'],
    [['claude', '--agents', '{"a":{"tools":["Read"]}}'], 'agents'],
    [['claude', '--disallowedTools', 'Bash(DB_PASSWORD=hV7kq2Lm9x psql)'], 'denied'],
    [settings({ permissions: { deny: ['Bash(DB_PASSWORD=hV7kq2Lm9x psql)'] } }), 'keptSettings'],
    [settings({ sandbox: { enabled: true } }), 'strictSettings'],
    [settings({ permissions: { newKindOfLimit: true } }), 'strictSettings'],
    [settings({ env: { HTTPS_PROXY: 'a' } }), 'strictSettings'],
    [settings(hook('PreToolUse', './guard')), 'strictSettings'],
    [['codex', '-c', 'sandbox_workspace_write.network_access=false', '-c', 'tui.theme=a'], 'config'],
    [['gemini', '--policy', '/tmp'], 'policies'],
    [['gemini', '--admin-policy', '/gone.toml'], 'adminPolicies'],
    [['qwen', '--exclude-tools', 'a\nb'], 'denied'],
    [['copilot', '--deny-tool', 'a\nb'], 'denied'],
    [['qoder', '--settings', '{}'], 'settings'],
    [['kiro', '--agent', 'my agent'], 'agent'],
    [settings({ model: 'opus', env: { API_KEY: 'a' }, permissions: { allow: ['Bash'], deny: ['Edit'] } })],
    [settings(hook('Stop', 'say done'))],
    [settings(hook('PreToolUse', 'cmux claude-hook pre-tool-use'))],
    [['claude', '--system-prompt', 'a', '--add-dir', '/gone', '--mcp-config', '{}', '--allowedTools', 'Bash']],
    [['codex', '-c', 'model_verbosity=low', '-c', 'developer_instructions=a b', '--yolo']],
    [['gemini', '--yolo']],
    [['qwen', '--openai-api-key', 'a']],
  ].map(([args, ...lifted]) => [args, lifted]),
)('%j would come back without the restrictions %j', (args, lifted) => {
  expect(Object.keys(flagsOf(args[0], args).lifted)).toEqual(lifted)
})

test('of inline settings, only the rules that restrict are kept, also where ps has split them', () => {
  const text = fc.stringMatching(/^[a-z}"]{1,5}( [a-z}-]{1,5}){0,2}$/)
  const rules = fc.array(text, { minLength: 1, maxLength: 3 })
  const holds = (deny, ask, key, other) => {
    const args = settings({ [`x${key}`]: other, permissions: { deny, allow: ['walrus'], ask }, env: { A: 'walrus' } })
    const expected = { keptSettings: [JSON.stringify({ permissions: { deny, ask } })], strictSettings: null }
    expect(read('claude', args)).toEqual(expected)
    expect(read('claude', [...args.join(' ').split(' '), '--bare'], 'darwin')).toEqual({ ...expected, bare: [] })
  }
  fc.assert(fc.property(rules, rules, text, fc.oneof(text, rules), holds), { seed: 15, numRuns: 50 })
})

test.each([
  ['claude --append-system-prompt be brief --disallowedTools Bash', { addedPrompt: null, denied: null }],
  ['claude --name a --restricted', { restricted: null }],
  ['cursor go --plan', { mode: null }],
  ['codex -c tui.theme=a -s read-only', { plainConfig: null, sandbox: ['read-only'] }],
])('where ps splits at every space, a restriction that cannot be read is still noted: %s', (line, expected) => {
  expect(read(line.split(' ')[0], line.split(' '), 'darwin')).toEqual(expected)
})

const LOOSE = /danger|bypass|yolo|never|allow-|allowed-?tools|trust|force|auto|accept/i

test.each(CLIENTS.filter(({ options }) => options).map(({ name }) => name))(
  'no command line of %s makes perch loosen a check, or write a flag that it does not list',
  (name) => {
    const { flags, shorthands = {} } = clientOf(name).options
    const names = Object.values(flags).flatMap((flag) => flag.names)
    const values = ['/tmp', 'plan', '-x', '', '{"a":1}', 'a\nb', 'x,--yolo']
    const modes = [
      'bypassPermissions',
      'acceptEdits',
      'danger-full-access',
      'never',
      'yolo',
      'auto_edit',
      'accept_edits',
    ]
    const given = (flag, value, isJoined) =>
      flag.includes(' ') ? `${flag}${value}`.split(' ') : isJoined ? [`${flag}=${value}`] : [flag, value]
    const modal = Object.values(flags).flatMap((flag) => (flag.safe ? flag.names : []))
    const parts = fc.oneof(
      fc.tuple(fc.constantFrom(...names, '--unknown'), fc.constantFrom(...values), fc.boolean()),
      fc.tuple(fc.constantFrom(...modal, '--unknown'), fc.constantFrom(...modes), fc.constant(true)),
      fc.tuple(fc.constantFrom(...Object.keys(shorthands), '--unknown'), fc.constant('--verbose'), fc.constant(false)),
    )
    const holds = (line) => {
      for (const [flag, value = ''] of flagsOf(name, [name, ...line.flatMap((part) => given(...part))]).given) {
        expect(names.map((each) => each.split(' ')[0])).toContain(flag.replace(/=$/, ''))
        expect(value).not.toMatch(/^-|\n/)
        if (modal.includes(flag.replace(/=$/, ''))) expect(value).not.toMatch(LOOSE)
        else if (!/^--(?:disallow|deny)/.test(flag)) expect(flag).not.toMatch(LOOSE)
      }
    }
    fc.assert(fc.property(fc.array(parts, { maxLength: 6 }), holds), { seed: 15, numRuns: 100 })
  },
)
