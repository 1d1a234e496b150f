// Codex brings back a thread's model, folders, sandbox and approvals by itself, the loose ones too. It drops its profile.
import { join } from 'node:path'
import type { Options } from '../../model/options.ts'
import { readText } from '../../system/files.ts'
import { asStarted, type ClientOptions, type SessionOptions } from '../options.ts'

const NO_SANDBOX = 'danger-full-access'
const UNCHECKED = { sandbox: [NO_SANDBOX], approval: ['never'] }
const setting = (key: string): string[] => [`-c ${key}=`, `--config ${key}=`]
/** The settings that restrict nothing. Any other may. */
const PLAIN =
  /^\s*(?:model\w*|(?:review_model|plan_mode_reasoning_effort|service_tier|personality|(?:developer_)?instructions|compact_prompt|openai_base_url|notify|tui|file_opener|hide_agent_reasoning|show_raw_agent_reasoning|check_for_update_on_startup))\s*[.=]/

export const options: ClientOptions = {
  flags: {
    profile: {
      names: ['--profile', '-p'],
      takes: 'word',
      files: (name, { root }) => [join(root, `${name}.config.toml`)],
      restricts: true,
    },
    model: { names: ['--model', '-m', ...setting('model')], takes: 'word' },
    effort: { names: setting('model_reasoning_effort'), takes: 'word' },
    provider: { names: setting('model_provider'), takes: 'word' },
    oss: { names: ['--oss'] },
    localProvider: { names: ['--local-provider'], takes: 'word' },
    sandbox: {
      names: ['--sandbox', '-s', ...setting('sandbox_mode')],
      takes: 'word',
      safe: ['read-only', 'workspace-write'],
      instead: 'workspace-write',
    },
    approval: {
      names: ['--ask-for-approval', '-a', ...setting('approval_policy')],
      takes: 'word',
      safe: ['on-request', 'untrusted'],
      instead: 'on-request',
    },
    folders: { names: ['--add-dir'], takes: 'path', many: 'repeated' },
    search: { names: ['--search'] },
    enabled: { names: ['--enable'], takes: 'word', many: 'repeated' },
    disabled: { names: ['--disable'], takes: 'word', many: 'repeated', restricts: true },
    anyHook: { names: ['--dangerously-bypass-hook-trust'], loosens: true },
    config: {
      names: ['--config', '-c'],
      takes: 'text',
      split: (value) => (PLAIN.test(value) ? { plainConfig: null } : undefined),
      restricts: true,
    },
    plainConfig: { names: ['--config'], takes: 'text' },
  },
  shorthands: { '--yolo': UNCHECKED, '--dangerously-bypass-approvals-and-sandbox': UNCHECKED },
  skips: /^(?:resume|fork|-C|--(?:cd|last|no-daemon|no-alt-screen|worktree|approve-for-me|full-auto))$/,
  choose,
  looseModes,
}

function choose(session: SessionOptions): Options {
  const { sandbox: _, approval: __, folders, ...chosen } = asStarted(session)
  const { started, latest } = session
  // Any one of these makes Codex take the model and the effort from its config, and not from the thread.
  const setsModel = ['profile', 'model', 'effort', 'provider', 'oss'].some((name) => name in started)
  const [sandbox, approval] = [sandboxOf(session), approvalOf(session)]
  return {
    ...chosen,
    ...(setsModel && latest.model && { model: latest.model }),
    ...(setsModel && latest.effort && { effort: latest.effort }),
    ...(sandbox && { sandbox: [sandbox] }),
    ...(approval && { approval: [approval] }),
    // Codex refuses to start with a folder that it may not write.
    ...(folders !== undefined && sandbox !== 'read-only' && latest.sandbox?.[0] !== 'custom' && { folders }),
  }
}

function looseModes({ latest }: SessionOptions, given: Options): string[] {
  const { sandbox, approval, reviewer } = { ...latest, ...given }
  return [
    ...(sandbox?.[0] === NO_SANDBOX ? [NO_SANDBOX] : []),
    ...(approval?.[0] === 'never' ? ['approval policy never'] : []),
    ...(reviewer?.[0] && reviewer[0] !== 'user' ? ['"approve for me"'] : []),
  ]
}

function sandboxOf(session: SessionOptions): string | undefined {
  const { started, latest, headless } = session
  const [sandbox] = latest.sandbox ?? []
  if (sandbox === NO_SANDBOX) return isUsual('sandbox_mode', sandbox, session) ? undefined : sandbox
  if (sandbox === 'read-only') return 'sandbox' in started || !headless ? sandbox : undefined
  return sandbox === 'workspace-write' && ('sandbox' in started || 'folders' in started) ? sandbox : undefined
}

function approvalOf(session: SessionOptions): string | undefined {
  const { started, latest, headless } = session
  const [approval] = latest.approval ?? []
  // A script can ask no one, so with a sandbox that was no choice of the user's.
  if (approval === 'never') {
    const isImplied = headless && latest.sandbox?.[0] !== NO_SANDBOX
    return isImplied || isUsual('approval_policy', approval, session) ? undefined : approval
  }
  // Versions differ in the other values that they take.
  return 'approval' in started && (approval === 'on-request' || approval === started.approval?.[0])
    ? approval
    : undefined
}

/** The user's config gives it to every session. A TOML parser would slow `status`. */
function isUsual(key: string, value: string, { root, mayLoosen }: SessionOptions): boolean {
  const [top = ''] = (readText(join(root, 'config.toml')) ?? '').split(/^[ \t]*\[|"""|'''/m, 1)
  return !mayLoosen && new RegExp(`^[ \\t]*${key}\\s*=\\s*["']${value}["']`, 'm').test(top)
}
