import { join } from 'node:path'
import { copiesOf } from '../../system/programs/installed.ts'
import { allHooksDisabled, type Wiring } from '../wiring.ts'

const TIMEOUT_SECONDS = 10

/**
 * A version known to accept each event: one unknown name makes Claude Code drop the whole settings file.
 * `Interrupt` is not worth that risk, since the versions that know it keep a status file.
 */
const SINCE = {
  SessionStart: '2.0.0',
  SessionEnd: '2.0.0',
  UserPromptSubmit: '2.0.0',
  PreToolUse: '2.0.0',
  PostToolUse: '2.0.0',
  Notification: '2.0.0',
  Stop: '2.0.0',
  SubagentStop: '2.0.0',
  PreCompact: '2.0.0',
  PermissionRequest: '2.0.76',
  PostToolUseFailure: '2.0.76',
  SubagentStart: '2.0.76',
  StopFailure: '2.1.100',
}

const FALLBACKS = ['AGENTS.md', '.claude/AGENTS.md']
const FALLS_BACK_SINCE = '2.1.277'
const RULE = '.claude/rules/perch-plan.md'
const READS_RULES_SINCE = '2.0.64'

export const wiring: Wiring = {
  kind: 'merged',
  program: 'claude',
  file: (root) => join(root, 'settings.json'),
  projectFile: join('.claude', 'settings.local.json'),
  entries({ env, command, isAtLeast }) {
    if (isAtLeast('2.0.0') === false) throw new Error('hooks need Claude Code 2.0 or later')
    // Versions that do not need Git Bash would hand the usual command to PowerShell.
    const lacksBash = env.platform === 'win32' && isAtLeast('2.1.100') && copiesOf('git', env).length === 0
    const run = lacksBash
      ? { command: command({ windowsShell: 'powershell' }), shell: 'powershell' }
      : { command: command() }
    const entry = { hooks: [{ type: 'command', ...run, timeout: TIMEOUT_SECONDS }] }
    // A version that is not known is taken for the last of 2.0.
    const accepted = Object.entries(SINCE).filter(([, since]) => isAtLeast(since) ?? since.startsWith('2.0.'))
    return Object.fromEntries(accepted.map(([event]) => [event, entry]))
  },
  obstacle: allHooksDisabled,
  instructions({ isAtLeast }) {
    const readsRules = isAtLeast(READS_RULES_SINCE) !== false
    return {
      groups: [['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'], FALLBACKS],
      hides: 'everywhere',
      // A rule is read beside either group, while a CLAUDE.md would hide every AGENTS.md that is written later.
      creates: readsRules ? [RULE] : ['CLAUDE.md', RULE],
      imports: true,
      unknown: [...(isAtLeast(FALLS_BACK_SINCE) === false ? FALLBACKS : []), ...(readsRules ? [] : [RULE])],
    }
  },
}
