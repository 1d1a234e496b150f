#!/usr/bin/env bash
# needs: claude codex
# A person at an attached tmux client: "done" stays until they go to the pane. With no daemon, and then with one.
SCENARIOS=' ' SETUP= HOOKS= source "$LAB/drive/claude.sh"
eval "claude_$(declare -f trust)"
SCENARIOS=' ' SETUP= HOOKS= source "$LAB/drive/codex.sh"

# The person's terminal is a pane of another server.
desk() { tmux -L desk "$@"; }
press() { desk send-keys "$@"; }
unseen() { perch status --json | jq --arg cwd "$CWD" '.sessions[] | select(.cwd == $cwd).unseen'; }
# after STEP EXPECTED: polls as a status bar would, for longer than a visit takes to count.
after() { for _ in 1 2 3 4 5; do sleep 1; unseen >/dev/null; done; report "$1" "$2" "$(unseen)"; }
prompt() { press -l "$1"; sleep 0.7; press Enter; for _ in $(seq 100); do [[ $(unseen) != true ]] || return 0; sleep 0.3; done; }

visits() {
  tmux set -s focus-events "$2" \; set -g assume-paste-time 0 \; new-window -d -t "=$(terminal):" cat
  desk new-session -d -x 160 -y 50 env -u TMUX tmux attach -t "=$(terminal)"
  sleep 2
  prompt 'say hello'; sleep 10; after "$1-left-in-front" true
  press C-b n; press x; after "$1-other-window" true
  press C-b n C-b n; after "$1-passed" true
  press C-b n; after "$1-visited" false
  prompt 'say hello again'; press C-b d; after "$1-detached" true
  desk new-session -d -x 160 -y 50 env -u TMUX tmux attach -t "=$(terminal)"; after "$1-attached" false
  tmux kill-window -t "=$(terminal):1"; desk kill-server; sleep 1
}
both() {
  visits alone off
  : >"$OUT/told"; perch start --no-desktop >/dev/null || exit 1
  visits daemon on
  report told 'done done' "$(jq -r .event "$OUT/told" | xargs)"
  perch stop >/dev/null
}

scenario_claude() { claude_trust; term_start claude; ready; both; }
scenario_codex() { launch; both; }

mkdir -p ~/.local/share/perch
jq -n --arg command "cat >>$OUT/told" '{notifications: {desktop: false, $command}}' >~/.local/share/perch/config.json
run_scenarios claude codex
