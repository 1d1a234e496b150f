#!/usr/bin/env bash
# needs: codex
# Drives `codex app-server` as editors and the desktop app do, through ../editors/codex.mjs.
# With HOOKS=1 and SCRATCH=FOLDER, it leaves a recording in FOLDER/.lab-out/codex-app: see docs/development.md.
CLIENT=codex
source "$LAB/lib.sh"
export PATH=$CLIENTS/codex/node_modules/.bin:$PATH DUMMY_KEY=dummy
echo "export PATH=$PATH" >~/.bash_profile
PROGRAM=$(find "$CLIENTS/codex" -type f -path '*/vendor/*' -name codex)

mkdir -p ~/.codex
cat >~/.codex/config.toml <<TOML
model_provider = "scripted"
check_for_update_on_startup = false
thread_unload_delay_secs = 5

[model_providers.scripted]
name = "scripted"
base_url = "http://127.0.0.1:4010/v1"
env_key = "DUMMY_KEY"

[mcp_servers.shop]
command = "node"
args = ["$LAB/editors/mcp-server.mjs"]
TOML
start_model openai-responses.mjs 4010
tmux start-server \; set -g exit-empty off

# The log is written every ten seconds.
LOG_DELAY=11
# What only the log tells, where there are no hooks.
LATE=$([[ ${HOOKS:-} == 1 ]] || echo 'the log is not written yet')

screen() { tail -n "+$(($(<"$OUT/read") + 1))" "$OUT/$SCENARIO.out"; }
# seen REGEX: waits for a line that follows the last action.
seen() { wait_screen "$1"; }
act() {
  wc -l <"$OUT/$SCENARIO.out" >"$OUT/read"
  echo "$*" >&7
  seen "^${2:-} (did|could not) $1"
  ! screen | grep "could not $1" || exit 1
}
# open_app CLIENT_NAME FOLDER ARGUMENT...: with no terminal, unless ON_TERMINAL is set. Its own folder is no thread's.
open_app() {
  local input=$OUT/$SCENARIO-$RANDOM.in run
  mkdir -p "$2" && ln -sf "$PROGRAM" "$2/codex" && mkfifo "$input" && exec 7<>"$input"
  : >"$OUT/$SCENARIO.out"; echo 0 >"$OUT/read"
  printf -v run '%q ' env -C / ${ORIGINATOR:+"CODEX_INTERNAL_ORIGINATOR_OVERRIDE=$ORIGINATOR"} node "$LAB/editors/codex.mjs" "$1" "$2/codex" "${@:3}"
  run="$run <$input >>$OUT/$SCENARIO.out 2>>$OUT/server.log"
  if [[ ${ON_TERMINAL:-} ]]; then tmux new-session -d -s "$(terminal)" "$run; sleep 1"; else setsid -f bash -c "exec $run"; fi
  seen '^server [0-9]+'
  read -r _ SERVER _ EDITOR_PID < <(screen)
  trap 'kill -9 "$SERVER" "$EDITOR_PID" 2>/dev/null' EXIT
  [[ -z ${HOOKS:-} ]] || act trust hooks "$CWD"
}
# The extension names the editor as the client, and itself as the originator.
extension() {
  ORIGINATOR=codex_vscode open_app "${1:-VS Code}" ~/"${2:-.vscode}/extensions/openai.chatgpt-26.1201.1-linux-x64/bin/linux-x86_64" \
    app-server --analytics-default-enabled
}
desktop() {
  ORIGINATOR='Codex Desktop' open_app 'Codex Desktop' ~/'My Applications/Codex.app/Contents/Resources' \
    -c features.code_mode_host=true app-server --analytics-default-enabled
}
close_app() { act quit; seen 'server exited'; }
kill_app() { kill -9 "$SERVER" "$EDITOR_PID"; }

declare -A IDS
start() { act "${HOW:-start}" "$1" "$CWD"; IDS[$1]=$(screen | sed -n "s/^$1 did [a-z]* //p"); }
ask() { act say "$@"; seen "^$1 completed"; }
# expect TAB STEP STATE [DETAIL]: a checkpoint that is also recorded.
expect() {
  sleep 1; node "$LAB/editors/record.mjs" step "$SCENARIO/$2" "${IDS[$1]}" "$CWD" "$3" "${4:-}" "${IS_LATE:-}"
  SESSION=${IDS[$1]} checkpoint "${@:2}"
}
late() { IS_LATE=1 LIMIT=$LATE expect "$@"; }
shown() { perch status --json | jq -c --arg id "${IDS[$1]}" ".sessions[] | select(.id == \$id) | $2"; }
found() { perch find --json --project "$CWD" | jq -c "map($1)"; }
offered() { perch restore --json | jq --arg cwd "$CWD" 'map(select(.cwd == $cwd)) | length'; }

# A terminal's Codex, which has a screen of its own.
in_terminal() {
  grep -qF "[projects.\"$CWD\"]" ~/.codex/config.toml || printf '\n[projects."%s"]\ntrust_level = "trusted"\n' "$CWD" >>~/.codex/config.toml
  term_start codex "$@"; on_terminal 'Hooks need review|(default|medium) · '; sleep 2
  if pane | grep -q 'Hooks need review'; then key 2; sleep 1; key Enter; on_terminal '(default|medium) · '; fi
}
pane() { tmux capture-pane -p -t "=$(terminal):"; }
on_terminal() { (screen() { pane; }; wait_screen "$1" 120) || exit 1; }
tui_pid() { pgrep -P "$(pgrep -P "$(tmux display -p -t "=$(terminal):" '#{pane_pid}')")"; }

scenario_plain() {
  extension; start a; expect a no-prompt-yet ended
  ask a '# Context from my IDE setup:\n\n## Active file: src/app.ts\n\n## Open tabs:\n- app.ts: src/app.ts\n\n## My request for Codex:\nsay hello'
  expect a done idle completed
  report pid "$SERVER" "$(shown a .pid)"
  report app '"editor"' "$(shown a .app.kind)"
  report title '["say hello"]' "$(found .title)"
  report no-second-copy 1 "$(perch resume "${IDS[a]}" 2>&1 </dev/null | grep -c 'still open')"
  act say a ponder this; seen 'a began'; expect a thinking working
  act interrupt a; seen 'a interrupted'; expect a interrupted idle interrupted
  act say a fail this request; seen 'a failed'; expect a failed idle failed
  act say a run the lengthy check; seen 'started commandExecution'; sleep 2; expect a command working
  act interrupt a; seen 'a interrupted'; expect a command-outlived-turn idle interrupted
  close_app; expect a quit ended
}
scenario_approve() {
  desktop; start a
  act say a deploy the site; seen 'asks about a command'; sleep 1; expect a asked waiting permission
  report app '{"kind":"desktop","name":"Codex"}' "$(shown a .app)"
  sleep $LOG_DELAY; expect a still-asked waiting permission
  act answer a accept; expect a approved working
  seen 'a completed'; expect a done idle completed
  act say a deploy it again; seen 'asks about a command'; sleep 1; expect a asked-again waiting permission
  act answer a cancel; seen 'a interrupted'; expect a denied idle interrupted
  act say a write a file outside; seen 'asks about a patch'; sleep 1; expect a asked-patch waiting permission
  act answer a decline; seen 'a completed'; expect a declined idle completed
  close_app
}
scenario_plan() {
  extension Cursor .cursor; start a
  act plan a interview me; seen 'asks about a question'; expect a asked waiting question
  act answer a Red; seen 'a completed'; expect a answered idle completed
  act plan a propose a guide; seen 'a completed'; expect a proposed waiting plan
  ask a 'PLEASE IMPLEMENT THIS PLAN:\n# Add a guide'; expect a implemented idle completed
  close_app
}
# An MCP tool starts no process.
scenario_tool() {
  desktop; start a
  act say a restock the shop; seen 'asks about a tool'; late a asked waiting permission
  sleep $LOG_DELAY; expect a logged waiting permission
  act answer a decline; seen 'a completed'
  # A script returns after 31 s, the wait included, so this one is approved at once.
  act say a restock it after all; seen 'asks about a tool'
  act answer a accept; sleep $LOG_DELAY; expect a approved working
  seen 'a completed'; expect a done idle completed
  close_app
}
scenario_subagent() {
  extension; start a
  act say a entrust the release; seen 'subagent asks about a command'; sleep 1; expect a asked waiting permission
  act answer a accept; expect a approved working
  seen '^a completed'; expect a done idle completed
  start b; ask b dispatch the changelog; seen 'subagent started commandExecution'; expect b in-background working
  seen 'subagent completed'; sleep 1; expect b child-done idle completed
  close_app
}
# Codex's guardian approves in the user's place.
scenario_guardian() {
  desktop; HOW=reviewed start a
  act say a deploy the site; seen 'started commandExecution'; sleep 1; expect a reviewing working
  sleep 5; expect a running working
  seen 'a completed'; expect a done idle completed
  close_app
}
# One thread's command starts while another asks.
scenario_several() {
  local first=$CWD
  desktop; start idle; ask idle say hello; start asking
  new_repo several-other; start running
  act say asking deploy the site; seen 'asks about a command'
  act say running run the lengthy check; seen 'running started commandExecution'; sleep 1
  expect running runs working
  CWD=$first expect asking asks waiting permission
  CWD=$first expect idle rests idle completed
  report numbers '[3,1]' "$(perch status --json | jq -c '.sessions | [(map(.number) | unique | length), (map(.pid) | unique | length)]')"
  sleep 6; expect running still-runs working
  CWD=$first expect asking still-asks waiting permission
  close_app; expect running quit-mid-turn ended
  report not-offered 0 "$(offered)"
}
# Scripts that run one command and ask about another, or ask twice, beside an MCP tool. Only the end is recorded.
scenario_scripts() {
  local tab first
  check() { SESSION=${IDS[$1]} checkpoint "$1-$2" "${@:3}"; }
  desktop
  for tab in devserver alongside stepwise restock; do start $tab; done
  for tab in devserver alongside stepwise restock; do act say $tab $tab; seen "^$tab asks"; done
  [[ ${HOOKS:-} == 1 ]] || sleep $LOG_DELAY
  for tab in devserver alongside stepwise restock; do check $tab asked waiting permission; done
  first=$(shown stepwise '[.asks, .since]')
  for tab in stepwise restock devserver alongside; do act answer $tab accept; done
  for tab in devserver alongside; do check $tab approved working; done
  sleep 8
  check restock approved working
  check stepwise asked-again waiting permission
  report asks "$([[ ${HOOKS:-} == 1 ]] && echo '"exec_command: echo two"' || echo '"request 2 of a script"')" "$(shown stepwise .asks)"
  report moved true "$(shown stepwise ".asks != ${first}[0] and .since > ${first}[1]")"
  close_app; expect stepwise quit ended
}
scenario_leave() {
  desktop; start a; ask a say hello
  act unsubscribe a; seen 'a closed'; expect a unsubscribed ended
  act resume a "${IDS[a]}"; expect a resumed idle completed
  act say a deploy the site; seen 'asks about a command'
  act archive a; expect a archived ended
  act unarchive a; act resume a "${IDS[a]}"; ask a once more; expect a unarchived idle completed
  close_app
}
scenario_titles() {
  desktop; start a; ask a say hello
  act title t "$CWD ephemeral"; seen 't completed'
  act title u "$CWD kept"; seen 'u completed'
  act rename a Greeting; expect a named idle completed
  report open 1 "$(perch status --json | jq '.sessions | length')"
  report listed '["Greeting"]' "$(found .title)"
  close_app
}
# An editor that was started in a terminal hands that on to its server.
scenario_killed() {
  ON_TERMINAL=1 open_app zed ~/'zed agents' app-server; start a
  act say a run the lengthy check; seen 'started commandExecution'; expect a running working
  kill_app; term_stop; expect a killed ended
  report not-offered 0 "$(offered)"
  report app '[{"kind":"editor","name":"Zed"}]' "$(found .app)"
  open_app 'JetBrains.IntelliJ IDEA' ~/'JetBrains/acp agents' app-server
  act resume a "${IDS[a]}"; expect a resumed idle interrupted
  act say a deploy the site; seen 'asks about a command'
  kill -9 "$EDITOR_PID"; sleep 8; expect a editor-killed ended
  report still-not-offered 0 "$(offered)"
}
scenario_from_terminal() {
  : >"$OUT/$SCENARIO.out"; echo 0 >"$OUT/read"
  in_terminal --no-daemon; type_line 'say hello'; on_terminal 'Finished: say'; sleep 1
  IDS[a]=$(perch status --json | jq -r '.sessions[0].id')
  type_line /quit; on_terminal 'codex resume '
  extension; act resume a "${IDS[a]}"; expect a resumed idle completed
  report app '"editor"' "$(shown a .app.kind)"
  act say a deploy the site; seen 'asks about a command'; sleep $LOG_DELAY; expect a asked waiting permission
  kill_app; expect a killed ended
  report not-offered 0 "$(offered)"
}
scenario_to_terminal() {
  extension; start a; ask a say hello; close_app
  in_terminal resume "${IDS[a]}" --no-daemon; checkpoint resumed idle completed
  report app '"terminal"' "$(shown a .app.kind)"
  type_line 'once more'; on_terminal 'Finished: once'; sleep $LOG_DELAY
  kill -9 "$(tui_pid)"; checkpoint killed ended
  report offered 1 "$(offered)"
}
scenario_to_daemon() {
  extension; start a; ask a say hello; close_app
  in_terminal resume "${IDS[a]}"; type_line 'once more'; on_terminal 'Finished: once'; sleep $LOG_DELAY
  checkpoint resumed idle completed
  type_line /quit; on_terminal 'codex resume '; checkpoint quit ended
}
scenario_headless() {
  local config=~/.local/share/perch/config.json
  mkdir -p "${config%/*}"; echo '{"hide": [{"headless": true}]}' >"$config"
  open_app Xcode ~/Xcode/Agents app-server; start a; ask a from the editor
  report shown '{"kind":"editor","name":"Xcode"}' "$(shown a .app)"; close_app
  open_app codex_python_sdk ~/venv app-server --listen stdio://; start b; ask b from the SDK
  report hidden '' "$(shown b .id)"; close_app
  (cd "$CWD" && codex exec 'from a script' </dev/null &>/dev/null)
  report listed '["from the editor"]' "$(found .title)"
  rm "$config"
}

[[ ${HOOKS:-} != 1 ]] || SETUP+=$'\n'"node $LAB/editors/record.mjs hooks"
run_scenarios plain approve plan tool subagent guardian several scripts leave titles killed from_terminal to_terminal headless to_daemon
status=$?
node "$LAB/editors/record.mjs" finish
exit $status
