// Every command, in the order of the help. Parsing and help are made from this table; the code loads on use.

import { FEATURES } from '../../features/index.ts'
import { DAY_NAMES } from '../../model/period.ts'
import type { Command, Option } from '../../ui/terminal/command.ts'
import { JSON_OPTION } from '../../ui/terminal/command.ts'

const json = JSON_OPTION
const all: Option = { about: 'also the sessions that the config hides' }
/** `find` and the picker both take these. */
export const FILTERS: Record<string, Option> = {
  client: { about: "one client's sessions, or all", value: 'NAME', alias: 'model' },
  project: { about: 'sessions in a project, by path or name', value: 'PROJECT' },
  file: { about: 'sessions that wrote this file or folder, in any worktree', value: 'FILE' },
  branch: { about: 'sessions that were on this branch, by its whole name', value: 'BRANCH' },
  since: {
    about: 'active since today, yesterday, a weekday or YYYY-MM-DD, or in the last Nd or Nh',
    value: 'WHEN',
    choices: DAY_NAMES,
  },
  until: { about: 'active until then; a day counts to its end', value: 'WHEN', choices: DAY_NAMES },
  without: { about: 'leave out sessions that have this word or phrase; may be repeated', value: 'WORD' },
}
const serving: Record<string, Option> = {
  port: { about: 'the first port to try (5330)', value: 'N' },
  open: { about: 'open the board in the browser' },
  'no-open': { about: 'do not, which is the default' },
  'no-auth': { about: 'ask for no token, for scripts written for agenttrail' },
}

/** `perch` with no command, on a terminal. */
export const BARE: Command = {
  about: 'search every session, and go back to one',
  takes: '[query...]',
  options: { ...FILTERS, all },
  examples: ['perch', 'perch --since monday --without redis'],
  load: () => import('../tui/index.ts'),
}

export const COMMANDS: Record<string, Command> = {
  status: {
    about: 'open sessions, those that wait for you first',
    options: {
      why: { about: 'show the evidence for each state' },
      watch: { about: 'keep it current, with keys to jump, review, snooze and dismiss', short: 'w' },
      format: {
        about: 'for a status bar: tmux, waybar, swiftbar or line',
        value: 'BAR',
        choices: ['tmux', 'waybar', 'swiftbar', 'line'],
      },
      all,
      json,
    },
    examples: ['perch status --watch', 'perch status --why', 'perch status --format tmux'],
    load: () => import('./commands/status.ts'),
  },
  find: {
    about: 'search sessions by words, a "phrase", commit or #PR; with none, list the latest',
    takes: '[query...]',
    options: {
      output: { about: 'look for this text in all tool output that is still on disk', value: 'TEXT' },
      ...FILTERS,
      sort: { about: 'score (the default), time or client', value: 'ORDER', choices: ['score', 'time', 'client'] },
      limit: { about: 'at most so many (20)', value: 'N', short: 'n' },
      all,
      json,
    },
    examples: [
      'perch find checkout rounding',
      'perch find where did I fix how the thumbnails were cropped',
      `perch find '"connection pool"' --without redis`,
      'perch find 3f9c2ab',
      "perch find '#7'",
      "perch find --output 'ECONNREFUSED 127.0.0.1:5432'",
      'perch find --project . --since 7d',
      'perch find --branch sign-in --since monday --until yesterday',
      'perch find --file src/cart.ts',
      'perch find -- --force-with-lease',
    ],
    load: () => import('./commands/find.ts'),
  },
  show: {
    about: 'one session, by its number, id, branch or worktree, or by words from it',
    takes: '<ref...>',
    options: {
      full: { about: 'the whole conversation, with commands, their results and edits' },
      format: { about: 'markdown, to export the conversation', value: 'FORMAT', choices: ['markdown'] },
      json,
    },
    examples: [
      'perch show 1',
      'perch show sign-in',
      'perch show checkout rounding',
      'perch show 019b4c --full | less',
      'perch show 1 --format markdown > session.md',
    ],
    load: () => import('./commands/show.ts'),
  },
  jump: {
    about: "go to an open session's terminal; with no argument, the next that needs you",
    takes: '[ref...]',
    examples: ['perch jump', 'perch jump 3', 'perch jump sign-in'],
    load: async () => ({ run: (await import('./commands/open-sessions.ts')).jump }),
  },
  dismiss: {
    about: 'clear "done" from a session',
    takes: '[ref...]',
    options: {
      all: { about: 'from every session' },
      ended: { about: 'count it as ended, when perch wrongly holds it open' },
    },
    examples: ['perch dismiss 3', 'perch dismiss --all', 'perch dismiss 4 --ended'],
    load: async () => ({ run: (await import('./commands/open-sessions.ts')).dismiss }),
  },
  snooze: {
    about: 'leave a session that waits, failed or is done for later',
    takes: '[ref...]',
    options: {
      for: { value: 'LENGTH', about: 'such as 10m or 2h; 30m by default' },
      off: { about: 'wake it' },
      all: { about: 'every such session' },
    },
    examples: ['perch snooze 3', 'perch snooze sign-in --for 2h'],
    load: async () => ({ run: (await import('./commands/open-sessions.ts')).snooze }),
  },
  ...Object.fromEntries(FEATURES.flatMap(({ commands = {} }) => Object.entries(commands))),
  board: {
    about: 'serve the live board of a repository, until Ctrl-C',
    takes: '[dir]',
    options: serving,
    examples: ['perch board --open', 'perch board ~/code/shop --port 6000'],
    load: async () => ({ run: (await import('./commands/daemon.ts')).board }),
  },
  start: {
    about: 'run the board, notifications and tray in the background',
    takes: '[dir]',
    options: {
      ...serving,
      'no-desktop': { about: 'without the tray, or anything else on the desktop' },
      foreground: { about: 'stay in the foreground, for a service manager' },
    },
    examples: ['perch start', 'perch start --no-desktop'],
    load: async () => ({ run: (await import('./commands/daemon.ts')).start }),
  },
  stop: {
    about: 'stop what start or board runs',
    examples: ['perch stop'],
    load: async () => ({ run: (await import('./commands/daemon.ts')).stop }),
  },
  autostart: {
    about: 'run `perch start` when you log in',
    takes: '<on|off|status>',
    options: { json },
    examples: ['perch autostart on', 'perch autostart status'],
    load: async () => ({ run: (await import('./commands/daemon.ts')).autostart }),
  },
  logs: {
    about: 'what perch said while it ran in the background',
    options: { follow: { about: 'go on printing until Ctrl-C', short: 'f' } },
    examples: ['perch logs --follow'],
    load: async () => ({ run: (await import('./commands/daemon.ts')).logs }),
  },
  hooks: {
    about: 'optional hooks, which bring the news sooner; with no client, for those on this machine',
    takes: '<install|uninstall|status> [client...]',
    options: { json },
    examples: ['perch hooks install', 'perch hooks status', 'perch hooks uninstall'],
    load: () => import('./commands/hooks.ts'),
  },
  index: {
    about: 'bring the index up to date, as every search does',
    options: { rebuild: { about: 'read every file again; sessions whose files are gone are kept' }, json },
    examples: ['perch index'],
    load: async () => ({ run: (await import('./commands/record.ts')).index }),
  },
  forget: {
    about: "remove sessions from perch's own record for good; the client's files stay as they are",
    takes: '<ref...>',
    options: {
      yes: { about: 'do not ask first, for ids and listed numbers', short: 'y' },
      undo: { about: 'read a forgotten session again, by its id, if its files still exist' },
      json,
    },
    examples: ['perch forget 1', 'perch forget 019b4c 7f20aa --yes', 'perch forget --undo 019b4c'],
    load: async () => ({ run: (await import('./commands/record.ts')).forget }),
  },
  backup: {
    about: 'write a consistent copy of the index, and print its path',
    takes: '[file|folder]',
    options: { restore: { about: 'check a backup, and add to the index all that only the backup has' }, json },
    examples: ['perch backup', 'perch backup ~/backups/', 'perch backup --restore ~/backups/perch-2026-12-01-0930.db'],
    load: async () => ({ run: (await import('./commands/record.ts')).backup }),
  },
  hook: {
    about: 'record the hook payload on stdin, for the client named or else the default one',
    takes: '[client]',
    silent: true,
    examples: ['perch hook < payload.json'],
    load: () => import('./commands/hook.ts'),
  },
  selftest: {
    about: 'send one turn through hook, store and status, in a temporary folder',
    options: {
      system: { about: 'also try the process table, watching, a notification, the tray and a jump, for a bug report' },
      json,
    },
    examples: ['perch selftest', 'perch selftest --system'],
    load: () => import('./commands/selftest.ts'),
  },
  demo: {
    about: 'show the board on made-up, moving data',
    options: {
      port: { about: 'the first port to try (any free one)', value: 'N' },
      open: { about: 'open it in the browser, which is the default on a terminal' },
      'no-open': { about: 'only print its address' },
    },
    examples: ['perch demo'],
    load: () => import('./commands/demo.ts'),
  },
  mcp: {
    about: 'let an agent search and read your sessions: an MCP server on stdin and stdout',
    examples: ['perch mcp'],
    load: () => import('../mcp/index.ts'),
  },
  shell: {
    about: "print completions for your shell, and the wrapper that lets the picker's cd change its folder",
    takes: '<bash|zsh|fish|powershell>',
    options: {
      refs: { about: "print the open sessions' branches and worktrees, which Tab offers" },
      branches: { about: "print the latest sessions' branches, which Tab offers for --branch" },
    },
    examples: [
      'perch shell fish | source                                # in ~/.config/fish/config.fish',
      'perch shell powershell | Out-String | Invoke-Expression  # in $PROFILE',
      'eval "$(perch shell bash)"                               # in ~/.bashrc',
      'eval "$(perch shell zsh)"                                # in ~/.zshrc',
    ],
    load: async () => {
      const { printScript } = await import('./shell/scripts.ts')
      return { run: (input) => printScript(input, COMMANDS, BARE) }
    },
  },
}
