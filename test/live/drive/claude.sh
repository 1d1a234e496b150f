#!/usr/bin/env bash
# package: @anthropic-ai/claude-code@2.1.358
# Drives Claude Code's terminal UI against models/anthropic.mjs. Given a version, it drives that older client.
CLIENT=claude
source "$LAB/lib.sh"
export OLD_VERSION=${1:-} ANTHROPIC_BASE_URL=http://127.0.0.1:8101 ANTHROPIC_API_KEY=dummy-key DISABLE_AUTOUPDATER=1

# merge FILE JQ_ARGS...: edits a JSON file in place, creating it if need be.
merge() { [[ -s $1 ]] || echo '{}' >"$1"; jq "${@:2}" "$1" >"$1.new" && mv "$1.new" "$1"; }

mkdir -p ~/.claude
echo 'set -g default-command "bash --noprofile --norc"' >~/.tmux.conf # a login shell would reset PATH
# Both run until `release`; slow-test is allowed beforehand, slow-build needs permission.
printf '#!/bin/sh\nuntil rm "%s/release" 2>/dev/null; do sleep 0.2; done\necho ok\n' "$OUT" | tee ~/bin/slow-test >~/bin/slow-build
chmod +x ~/bin/slow-{test,build}
merge ~/.claude/settings.json '.permissions.allow = ["Bash(slow-test)"]'
merge ~/.claude.json '. + {hasCompletedOnboarding: true, theme: "dark", customApiKeyResponses: {approved: ["dummy-key"], rejected: []}}'
start_model anthropic.mjs 8101

# release: lets the held reply or the slow command go on.
release() {
  touch "$OUT/release"
  for _ in $(seq 600); do [[ -e $OUT/release ]] || return 0; sleep 0.1; done
  echo "$SCENARIO: nothing to release" >&2; exit 1
}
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
  ln -sf "$CLIENTS/claude-$OLD_VERSION/node_modules/.bin/claude" ~/bin/claude
  source "$LAB/drive/claude/old.sh"
else
  ln -sf "$CLIENTS"/claude/node_modules/@anthropic-ai/claude-code-linux-*/claude ~/bin/claude
  merge ~/.claude/settings.json '.permissions.disableAutoMode = "disable"'
  source "$LAB/drive/claude/turns.sh"
  source "$LAB/drive/claude/sessions.sh"
  source "$LAB/drive/claude/words.sh"
fi
# shellcheck disable=SC2046
run_scenarios $(compgen -A function scenario_ | sed 's/^scenario_//')
