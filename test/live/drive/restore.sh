#!/usr/bin/env bash
# needs: claude codex
# Takes Claude Code and Codex down with their terminal, and brings them back with `perch restore`.
SCENARIOS=' ' SETUP= HOOKS= source "$LAB/drive/claude.sh"
eval "claude_$(declare -f trust)"
SCENARIOS=' ' SETUP= HOOKS= source "$LAB/drive/codex.sh"
CLIENT=claude
READY='shift\+tab to cycle|\? for shortcuts|mode on|(default|medium) · '

# talk CLIENT WORD: a conversation in a terminal and a folder of its own, both named WORD.
talk() {
  TERMINAL=$2
  new_repo "$2" && claude_trust && trust && term_start "$1"
  wait_screen "$READY" 120; sleep 2
  # On a busy machine, Codex takes an Enter that follows the text closely for part of a paste.
  key -l "say hello to the $2"; wait_screen "say hello to the $2"; sleep 1; key Enter
  wait_screen 'Happy to help|Finished: '; settled; sleep 1
}
at_prompt() { for _ in $(seq 150); do [[ $(tmux display -p -t "=$(terminal):" '#{pane_current_command}') == bash ]] && return; sleep 0.2; done; }
by_keys() { key C-c; sleep 0.3; key C-c; at_prompt; }
by_command() { type_line /exit; at_prompt; }
go_down() { tmux kill-server; sleep 4; tmux start-server \; set -g exit-empty off; }
# lost STEP WORD...: exactly these are offered.
lost() {
  local got result=MISS
  got=$(perch restore --json | jq -r '[.[].project] | sort | join(" ")')
  [[ $got != "${*:2}" ]] || result=ok
  echo $result >>"$OUT/results"
  printf '%-5s %-36s offers: %s\n' $result "$SCENARIO/$1" "$got"
}
# come_back CLIENT:WORD...: restores all, and finds each conversation on the screen of a tab in its folder.
come_back() {
  TERMINAL=again CWD=$HOME
  term_start perch restore --all ${RESTORE:-}
  # Each new tab takes the focus.
  for _ in $(seq 600); do (($(tmux list-windows -t "=$(terminal)" | wc -l) > $#)) && break; sleep 0.2; done
  for each; do
    CWD=$HOME/code/${each#*:}
    for _ in $(seq 300); do
      window=$(tmux list-panes -s -t "=$(terminal)" -F '#{window_id} #{pane_current_path}' | grep " $CWD$") && break
      sleep 0.2
    done
    tmux select-window -t "${window%% *}"
    wait_screen "say hello to the ${each#*:}"; wait_screen "$READY"; sleep 2
    CLIENT=${each%:*} checkpoint "${each#*:}-is-back" idle
  done
  lost none-left
}

scenario_found() { # find, resume, kill the server, restore
  talk claude otter; by_command
  talk codex heron; by_command
  lost both-quit
  for word in otter heron; do
    TERMINAL=$word; type_line "clear; perch find $word && perch resume 1"
    wait_screen "$READY"; wait_screen "say hello to the $word"; sleep 2
  done
  go_down; lost went-down heron otter
  come_back claude:otter codex:heron
  term_stop; sleep 4; lost tabs-closed-by-hand
}

scenario_unseen() { # perch never runs before the server is killed
  talk claude badger; by_keys
  talk codex crane; by_keys
  talk claude lynx
  talk claude marten
  talk codex stork
  go_down; lost went-down lynx marten stork
  come_back claude:lynx claude:marten codex:stork
  term_stop; sleep 4; lost tabs-closed-by-hand
}

scenario_power() { # nothing has time to tidy up
  talk codex finch; by_command
  talk claude stoat
  talk codex wren
  kill -9 "$(jq .pid ~/.codex/app-server-daemon/daemon.pid)" "$(tui_pid)" "$(TERMINAL=stoat client_pid)"
  go_down; lost went-down stoat wren
  come_back claude:stoat codex:wren
  term_stop; sleep 4; lost tabs-closed-by-hand
}

# runs_with WORD STEP REGEX: the screen of the tab in WORD's folder shows it.
runs_with() {
  local window got=no
  window=$(tmux list-panes -s -t "=$(terminal)" -F '#{window_id} #{pane_current_path}' | grep " $HOME/code/$1$")
  tmux select-window -t "${window%% *}"
  for _ in $(seq 50); do screen | grep -qE -- "$3" && got=$3 && break; sleep 0.2; done
  report "$1-$2" "$3" "$got"
}
# The sandbox and approvals that Codex last recorded for the thread in WORD's folder.
checks_of() {
  grep -rlF "\"cwd\":\"$HOME/code/$1\"" ~/.codex/sessions | xargs cat |
    jq -rs 'map(.payload.thread_settings // empty)[-1] | "\(.permission_profile.type) \(.approval_policy)"'
}
power_fails() { kill -9 "$(jq .pid ~/.codex/app-server-daemon/daemon.pid)" 2>/dev/null; go_down; }

scenario_options() { # how each was started comes back, twice over, and nothing that turns checks off
  local round
  mkdir -p ~/code/{extra,later} && for CWD in ~/code/{extra,later}; do claude_trust; done
  merge ~/.claude/settings.json '.skipDangerousModePermissionPrompt = true'
  echo 'model_reasoning_effort = "low"' >~/.codex/deep.config.toml
  export IS_SANDBOX=1 && tmux set-environment -g IS_SANDBOX 1 # Or Claude Code refuses to skip its checks as root.
  READY+='|low · '
  talk "claude --model 'sonnet[1m]' --effort high --permission-mode plan --add-dir ../extra" mole
  talk 'codex -p deep -m gpt-5.4' ibis
  perch status >/dev/null
  # perch never sees these two open.
  talk 'claude --dangerously-skip-permissions' vole
  type_line "/add-dir $HOME/code/later"; wait_screen 'Added .*later|Yes, '
  screen | grep -q 'Added .*later' || { key Enter; wait_screen 'Added .*later'; }
  talk 'codex --yolo' swan
  kill -9 "$(TERMINAL=vole client_pid)"
  for round in first second; do
    power_fails; perch restore | sed 's/^/      | /'
    come_back claude:mole codex:ibis claude:vole codex:swan
    runs_with mole "$round" 'plan mode on'
    type_line /status; runs_with mole "$round" 'sonnet\[1m\]'; key Escape
    report "mole-$round-flags" 1 "$(pgrep -fc -- "^claude .*--effort high .*--add-dir $HOME/code/extra")"
    runs_with ibis "$round" 'gpt-5.4 low'
    runs_with vole "$round" 'manual mode on'
    report "vole-$round-folder" 1 "$(pgrep -fc -- "^claude .*--add-dir $HOME/code/later")"
    report "swan-$round" 'managed on-request' "$(checks_of swan)"
  done
  power_fails
  RESTORE=--same-permissions come_back claude:mole codex:ibis claude:vole codex:swan
  runs_with vole asked 'bypass permissions on'
  report swan-asked 'disabled never' "$(checks_of swan)"
  term_stop; sleep 4; lost tabs-closed-by-hand
}

scenario_limits() { # inline rules come back, a session whose settings are gone does not, and unread stays unread
  echo '{"permissions":{"deny":["Bash"]}}' >~/strict.json
  READY+='|accept edits on'
  talk "claude --settings '{\"permissions\":{\"deny\":[\"Bash\"]},\"env\":{\"A\":\"walrus\"}}'" newt
  talk "claude --settings ~/strict.json --permission-mode acceptEdits" toad
  perch status >/dev/null
  rm ~/strict.json
  go_down; perch restore | sed 's/^/      | /'
  report says-mode 1 "$(perch restore | grep -c 'comes back in acceptEdits')"
  TERMINAL=again CWD=$HOME
  term_start perch restore --all
  for _ in $(seq 100); do pgrep -f '^claude --resume' >/dev/null && break; sleep 0.2; done
  runs_with newt back 'say hello to the newt'; wait_screen "$READY"; sleep 2
  lost held-back toad
  report newt-unread '[true]' "$(perch status --json | jq -c '.sessions | map(.unseen)')"
  report newt-no-secret 0 "$(pgrep -fc walrus)"
  type_line 'Run the test suite'; runs_with newt denied 'Happy to help|Finished: |No such tool|disabled'
  sleep 3; screen | grep . | sed 's/^/      | /'
  report newt-ran-nothing 0 "$(pgrep -fc 'bin/slow-test')"
  tmux select-window -t "=$(terminal):0"; screen | grep . | sed 's/^/      | /'
  type_line 'clear; perch restore --all --less-restricted'; sleep 3
  runs_with toad asked 'accept edits on'; sleep 2
  perch status >/dev/null
  report toad-still-warned 1 "$(perch resume toad --print 2>&1 | grep -c 'less restricted than it began')"
  term_stop; sleep 4; lost tabs-closed-by-hand
}

run_scenarios found unseen power options limits
