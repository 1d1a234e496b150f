#!/usr/bin/env bash
# needs: claude
# Drives Claude Code as an editor's panel and the desktop app do, through claude/panel.mjs. Given a version, it drives
# that older client. Each checkpoint is also noted for a recording: see claude/record.mjs.
CLIENT=claude
source "$LAB/lib.sh"
source "$LAB/drive/claude/setup.sh"

# open ENTRYPOINT [FLAG...]
open() { rm -f "$OUT/release"; term_start "clear; ${LAUNCH:-} node $LAB/drive/claude/panel.mjs $*"; wait_screen '^ready'; }
close() { type_line :close; wait_screen '^closed'; term_stop; }
shown() { screen | sed -n "s/^$1: //p" | tail -n 1; }
client_pid() { shown ready | cut -d' ' -f2; }
editor_pid() { pgrep -P "$(tmux display -p -t "=$(terminal):" '#{pane_pid}')"; }
gone() { for _ in $(seq 300); do [[ -d /proc/$1 ]] || return 0; sleep 0.2; done; echo "$SCENARIO: still running" >&2; exit 1; }
# An older client does not write its state down, so perch may be wrong where it says that it is unsure.
see() {
  LIMIT=${OLD_VERSION:+it writes no state} checkpoint "$@"
  node "$LAB/drive/claude/record.mjs" checkpoint "$SCENARIO" "$CWD" "${SESSION:-}" "$@"
}
here='map(select(.cwd == $cwd))'
open_app() { perch status --json | jq -c --arg cwd "$CWD" ".sessions | $here | map(.app)"; }
found() { perch find --json | jq -c --arg cwd "$CWD" "$here | $1"; }
offered() { perch restore --json | jq --arg cwd "$CWD" "$here | length"; }
EDITOR_APP='[{"kind":"editor","name":"VS Code"}]' DESKTOP_APP='[{"kind":"desktop","name":"Claude"}]'

mkdir -p ~/.local/share/perch
echo '{"hide": [{"headless": true}]}' >~/.local/share/perch/config.json

scenario_plain() {
  open claude-vscode; see opened idle
  report app "$EDITOR_APP" "$(open_app)"
  type_line ':opened Explain what this repository does'; wait_screen '^session'; see thinking working
  release; wait_screen 'result 1'; see answered idle completed
  type_line ':selected Run the test suite'; wait_screen 'calls: Bash'; sleep 2; see running working
  release; wait_screen 'result 2'; see done idle completed
  report prompts '["Explain what this repository does","Run the test suite"]' "$(perch show "$(shown session)" --json | jq -c .prompts)"
  close; see closed ended
  report app-kept "$EDITOR_APP" "$(found 'map(.app)')"
}

scenario_approve() {
  open claude-vscode
  type_line 'Bump the constant, log it and build'; wait_screen 'asks: Edit'; see edit-asked waiting permission
  type_line :allow; wait_screen 'asks: Write'; type_line :allow
  wait_screen 'asks: Bash'; sleep 7; see bash-asked waiting permission
  type_line :allow; sleep 2; see approved-running working
  release; wait_screen 'result 1'; see done idle completed
  close
}

scenario_stop() {
  open claude-vscode
  type_line 'Add a licence to the project'; wait_screen 'asks: Write'; see asked waiting permission
  type_line :deny; wait_screen 'result 1'; see denied idle interrupted
  type_line 'Ponder the meaning of n'; sleep 2; see no-output-yet working
  type_line :stop; wait_screen 'result 2'; see stopped idle interrupted
  type_line 'Run the test suite'; wait_screen 'calls: Bash'; sleep 2
  type_line :stop; wait_screen 'result 3'; see command-stopped idle interrupted
  type_line 'Now send a bad request'; wait_screen 'result 4'; see failed idle failed
  close
}

scenario_question() {
  open claude-vscode
  type_line 'Help me pick a database'; wait_screen 'asks: AskUserQuestion'; see asked waiting question
  type_line ':pick SQLite'; wait_screen 'result 1'; see answered idle completed
  type_line 'Fetch the page'; wait_screen 'asks: WebFetch'; see fetch-asked waiting permission
  type_line :stop; wait_screen 'result 2'; see dismissed idle interrupted
  close
}

scenario_plan() {
  open claude-vscode --permission-mode plan
  type_line 'Plan the cache layer'; wait_screen 'asks: ExitPlanMode'; see asked waiting plan
  type_line :allow; see approved working
  release; wait_screen 'asks: Write'; type_line :allow; wait_screen 'result 1'; see done idle completed
  close
}

scenario_subagent() {
  open claude-vscode
  type_line 'Delegate a survey of the code'; wait_screen 'calls: (Agent|Task)'; sleep 2; see running working
  release; wait_screen '(calls|asks): Write'; sleep 1
  # Some older versions refuse, unasked, what a subagent in the background needs permission for.
  if [[ -z $OLD_VERSION ]] || screen | grep -q 'asks: Write'; then see asked waiting permission; type_line :allow; fi
  see going-on working
  release; wait_screen 'background work has finished|survey is done'; sleep 2; see done idle completed
  close
}

scenario_panels() { # two in one folder, and then one of them again
  local first second
  open claude-vscode; type_line 'Add a licence to the project'; wait_screen 'asks: Write'; first=$(shown session)
  TERMINAL=2; open claude-vscode; type_line 'Ponder the meaning of n'; wait_screen '^session'; second=$(shown session)
  SESSION=$first see first waiting permission
  SESSION=$second see second working
  release; wait_screen 'result 1'; close
  SESSION=$second see second-closed ended
  SESSION=$first see first-stays waiting permission
  open claude-vscode --resume "$second"; SESSION=$second see resumed idle completed
  type_line 'Help me pick a database'; wait_screen 'asks: AskUserQuestion'; SESSION=$second see resumed-asked waiting question
  close; TERMINAL=; close; see both-closed ended
  report not-offered 0 "$(offered)"
}

scenario_quit() { # the editor goes, in three ways, and no terminal is to take its sessions up
  local pid
  open claude-vscode; type_line 'Run the test suite'; wait_screen 'calls: Bash'; close; see quit ended
  open claude-vscode; type_line 'Add a licence to the project'; wait_screen 'asks: Write'; pid=$(client_pid)
  kill -9 "$(editor_pid)"; gone "$pid"; term_stop; see editor-killed ended
  open claude-vscode; type_line 'Ponder the meaning of n'; wait_screen '^session'; see working working
  kill -9 "$(editor_pid)" "$(client_pid)"; see both-killed ended
  report not-offered 0 "$(offered)"
}

scenario_desktop() { # the app has a process ready before there is a session
  open claude-desktop; see spare ended
  type_line 'Add a licence to the project'; wait_screen 'asks: Write'; see asked waiting permission
  report app "$DESKTOP_APP" "$(open_app)"
  type_line :allow; wait_screen 'result 1'; see done idle completed
  kill -9 "$(client_pid)"; see killed ended
  report not-offered 0 "$(offered)"
}

scenario_cowork() { # a task has a folder of its own for the client's files, and a record beside it
  local task=~/.config/Claude/local-agent-mode-sessions/aaaaaaaa/bbbbbbbb/local_c0c0c0c0-1111-4222-8333-444444444444
  mkdir -p "$task"/{outputs,.claude}; cp ~/.claude.json "$task/.claude/"; cp ~/.claude/settings.json "$task/.claude/"
  jq -n --arg cwd "$CWD" '{title: "Licence for the shop", userSelectedFolders: [$cwd]}' >"$task.json"
  LAUNCH="cd $task/outputs; CLAUDE_CONFIG_DIR=$task/.claude" open local-agent
  type_line 'Add a licence to the project'; wait_screen 'asks: Write'
  merge "$task.json" --arg id "$(shown session)" '.cliSessionId = $id'
  see asked waiting permission
  report app "$DESKTOP_APP" "$(open_app)"
  type_line :allow; wait_screen 'result 1'; see done idle completed
  close; see closed ended
  report listed '[["Licence for the shop",null]]' "$(found 'map([.title, .resume])')"
}

scenario_sdk() { # an app of any maker: it may have a person at the keyboard
  for sdk in sdk-ts sdk-py; do
    open $sdk; type_line 'Add a licence to the project'; wait_screen 'asks: Write'; see "$sdk-asked" waiting permission
    kill -9 "$(client_pid)"; see "$sdk-killed" ended; term_stop
  done
  report listed 2 "$(found length)"
  report not-offered 0 "$(offered)"
}

scenario_headless() { # `claude -p` is hidden, also when a panel's agent runs it, until a panel takes it up
  local id
  id=$(cd "$CWD" && claude -p Hello --output-format json </dev/null | jq -r .session_id)
  report hidden 0 "$(found length)"
  open claude-vscode --resume "$id"; see taken-up idle completed
  type_line 'Get a second opinion'; wait_screen 'asks: Bash'; see asked waiting permission
  type_line :allow; wait_screen 'result 1'; see done idle completed
  close
  report only-the-panels "[\"$id\"]" "$(found 'map(.id)')"
}

# shellcheck disable=SC2046
run_scenarios $(compgen -A function scenario_ | sed 's/^scenario_//')
