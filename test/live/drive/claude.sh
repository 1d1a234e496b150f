#!/usr/bin/env bash
# package: @anthropic-ai/claude-code@2.1.358
# Drives Claude Code's terminal UI against models/anthropic.mjs. Given a version, it drives that older client.
CLIENT=claude
source "$LAB/lib.sh"
source "$LAB/drive/claude/setup.sh"

trust() { merge ~/.claude.json --arg cwd "$CWD" '.projects[$cwd].hasTrustDialogAccepted = true'; }
client_pid() { pgrep -x claude -P "$(tmux display -p -t "=$(terminal):" '#{pane_pid}')"; }
ready() { wait_screen 'shift\+tab to cycle|\? for shortcuts|mode on'; sleep "${OLD_VERSION:+2}.5"; }
# start COMMAND...: opens a terminal in $CWD and waits for the input box. again: the same, in that terminal.
start() { rm -f "$OUT/release"; trust; term_start "${LAUNCH:-}" "$@"; ready; }
again() { type_line "clear; ${LAUNCH:-} $*"; sleep 1; ready; }
ask() { type_line "$1"; }
# The session that was last typed into.
typed_session() { tail -n 1 ~/.claude/history.jsonl | jq -r .sessionId; }
gone() {
  for _ in $(seq 150); do client_pid >/dev/null || return 0; sleep 0.2; done
  { echo "$SCENARIO: still running"; screen; } >&2; exit 1
}
quit() { type_line /exit; gone; checkpoint "${1:-exited}" ended; }
# settled REGEX: the screen shows REGEX and the spinner has gone.
settled() { wait_screen "$1"; for _ in $(seq 150); do screen | grep -q 'esc to interrupt' || return 0; sleep 0.2; done; }
dialog() { wait_screen "$1"; sleep 0.5; }
# prompts STEP TEXT...: the prompts of the session that was last typed into, or of $SESSION.
# An old version can take the first Enter for a new line.
prompts() {
  sleep 1
  report "$1" "$(jq -nc '$ARGS.positional' --args "${@:2}")" \
    "$(perch show "${SESSION:-$(typed_session)}" --json | jq -c '.prompts | map(rtrimstr("\n"))')"
}
# listed STEP COUNT: how many sessions the scenario's folder has.
listed() { report "$1" "$2" "$(perch find --project "$CWD" --json | jq length)"; }

if [[ -n $OLD_VERSION ]]; then
  source "$LAB/drive/claude/old.sh"
else
  source "$LAB/drive/claude/turns.sh"
  source "$LAB/drive/claude/sessions.sh"
  source "$LAB/drive/claude/words.sh"
fi
# shellcheck disable=SC2046
run_scenarios $(compgen -A function scenario_ | sed 's/^scenario_//')
