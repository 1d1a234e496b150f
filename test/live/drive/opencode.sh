#!/usr/bin/env bash
# package: opencode-ai@1.19.5
# Drives OpenCode. The words that steer the scripted model are in ../models/openai-chat.mjs.
CLIENT=opencode
source "$LAB/lib.sh"
OLD=${1:-}
# opencode2.sh sets V2.
V2=${V2:-}
bin=$CLIENTS/opencode${OLD:+-$OLD}/node_modules/opencode-linux-x64/bin
[[ -z $V2 ]] || bin=$CLIENTS/opencode2${OLD:+-$OLD}/node_modules/@opencode/cli-linux-x64/bin

export OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1
echo "PATH=$bin:$PATH PS1='shell> '" >~/.bash_profile
config=~/.config/opencode
mkdir -p $config/node_modules
cat >$config/opencode.json <<'JSON'
{
  "model": "lab/scripted",
  "small_model": "lab/scripted",
  "enabled_providers": ["lab"],
  "provider": { "lab": { "npm": "@ai-sdk/openai-compatible", "options": { "baseURL": "http://127.0.0.1:4010/v1", "apiKey": "dummy" }, "models": { "scripted": {}, "gpt-5-scripted": {} } } },
  "permission": { "bash": { "*": "allow", "rm *": "ask" } }
}
JSON
# With any plugin present, OpenCode waits for an install of its plugin SDK. These two files say it is there already.
echo "{ \"dependencies\": { \"@opencode-ai/plugin\": \"$(. ~/.bash_profile; opencode --version)\" } }" >$config/package.json
echo "{ \"packages\": { \"\": $(cat $config/package.json) } }" >$config/package-lock.json
mkdir -p $config/commands $config/skills/prune
echo 'Investigate the ticket $ARGUMENTS and report what is left to do.' >$config/commands/ticket.md
printf -- '---\nsubtask: true\ndescription: Audit something\n---\nAudit this part of the repository: $ARGUMENTS\n' >$config/commands/audit.md
printf -- '---\nname: prune\ndescription: Prunes trees\n---\nCut the dead wood first.\n' >$config/skills/prune/SKILL.md
start_model openai-chat.mjs 4010

# Version 2 tells what is new when it first finds a history of prompts.
ready() {
  wait_screen "Build.*scripted|What's new" 120; sleep 1
  ! screen | grep -q "What's new" || { key Escape; ready; }
}
start() { term_start opencode "$@"; ready; }
finished() { wait_screen "Finished the $1 request"; sleep 1; checkpoint "${2:-done}" idle completed; }
quit() { type_line /exit; wait_screen '^shell> *$'; checkpoint "${1:-quit}" ended; }
# It takes two presses, and a timer left from an earlier press can forget the first.
escape() { for _ in $(seq 8); do key Escape; sleep 0.8; screen | grep -qE 'esc +(again to )?interrupt' || return 0; done; exit 1; }
asks_to_run() {
  wait_screen 'Allow once'
  LIMIT=$([[ -z $V2 ]] || echo 'a command that waits for approval looks like one that runs') checkpoint asked waiting permission
}
# shown FILTER: of the folder's latest session.
shown() {
  local id
  id=$(perch find --json --client opencode | jq -r --arg cwd "$CWD" 'map(select(.cwd == $cwd))[0].id')
  perch show --json "$id" | jq -c --arg cwd "$CWD" "$1"
}
prompts() { report prompts "$(jq -nc '$ARGS.positional' --args "$@")" "$(shown .prompts)"; }
# answered N: waits until the screen shows so many answers.
answered() {
  for _ in $(seq 300); do (($(screen | grep -c 'Finished the') < $1)) || { sleep 1; return; }; sleep 0.2; done
  screen >&2; exit 1
}

scenario_plain() {
  start; checkpoint started idle
  type_line 'Say hello'; finished plain
  type_line 'Now ponder the design'; wait_screen 'Hmm'; checkpoint streaming working
  finished ponder second-done; quit
}
scenario_slow() {
  start; type_line 'Run the slow command'; wait_screen 'sleep 12'; checkpoint tool-running working
  finished slow; quit
}
written() { report written '["app.ts","new.ts"]' "$(shown '.filesWritten | map(ltrimstr($cwd + "/src/")) | sort')"; }
scenario_edit() { start; type_line 'Please edit the app'; finished edit; written; quit; }
# Models named gpt-5* are offered apply_patch in place of edit and write.
scenario_patch() {
  echo '{ "model": "lab/gpt-5-scripted" }' >"$CWD/opencode.json"
  start; type_line 'Please edit the app'; finished edit; written; quit
}
scenario_approve() {
  start; type_line 'Please remove the build folder'; asks_to_run
  key Enter; checkpoint approved working
  finished remove; quit
}
scenario_deny() {
  start; type_line 'Please remove the build folder'; asks_to_run
  key Escape; sleep 2; checkpoint denied idle interrupted; quit
}
scenario_question() {
  start; type_line 'Please ask me about colours'; wait_screen 'Use Blue'; checkpoint asked waiting question
  key Enter; finished ask; quit
}
scenario_todo() { start; type_line 'Keep a todo list'; finished todo; quit; }
scenario_subagent() { start; type_line 'Please delegate the survey'; finished delegate; quit; }
scenario_interrupt() {
  start; type_line 'Now ponder the design'; wait_screen 'esc +interrupt'; sleep 1; checkpoint streaming working
  escape; wait_screen 'interrupted'; checkpoint escaped-stream idle interrupted
  type_line 'Run the slow command'; wait_screen 'sleep 12'; checkpoint tool-running working
  escape; checkpoint escaped-tool idle interrupted; quit
}
scenario_error() { start; type_line 'This one will fail'; wait_screen 'Scripted refusal'; checkpoint failed idle failed; quit; }
scenario_retry() {
  start; type_line 'The server is flaky'; wait_screen 'Scripted outage'; checkpoint retrying working
  finished flaky; quit
}
scenario_resume() {
  start; type_line 'Say hello'; finished plain; quit
  type_line "clear; cd ~; $(perch find --json --client opencode --limit 1 | jq -r '.[0].resume')"
  ready; wait_screen 'Finished the plain request'; checkpoint resumed idle
  type_line 'Say it again'; finished again second-done; quit second-quit
}
scenario_commands() {
  start; key -l 'Explain @README'; wait_screen 'README\.md'; sleep 1; key Enter; type_line 'briefly'; finished plain
  type_line /rename; wait_screen 'Rename [Ss]ession'; key C-u; type_line 'My own title'; checkpoint renamed idle
  key -l '!'; sleep 0.5; type_line 'echo from the shell'; sleep 1; checkpoint shell idle
  type_line /compact; wait_screen 'Compaction.*[0-9]m?s'; sleep 1; checkpoint compacted idle
  type_line /new; wait_screen 'Ask anything'; type_line 'Start afresh'; finished plain new-done; quit
}
scenario_approve_edit() {
  echo '{ "permission": { "edit": "ask" } }' >"$CWD/opencode.json"
  start; type_line 'Please edit the app'; wait_screen 'Allow once'
  LIMIT=$([[ -n $HOOKS ]] || echo 'an edit that waits for approval looks like one that runs') checkpoint asked waiting permission
  key Escape; sleep 2; checkpoint denied idle interrupted; quit
}
scenario_cjk() { start; type_line '请解释这个仓库的登录流程，テストも 부탁해요'; finished plain; quit; }
scenario_killed() {
  start; type_line 'Run the slow command'; wait_screen 'sleep 12'; checkpoint tool-running working
  kill -9 "$(pgrep -P "$(tmux display -p -t "=$SCENARIO:" '#{pane_pid}')")"; checkpoint killed ended
}
# A script's session is headless, and has no resume command once it is deleted.
scenario_script() {
  term_start "opencode run 'Say hello'; echo exit=\$?"; wait_screen 'exit=0' 120; checkpoint exited ended
  prompts 'Say hello'
  listed() { perch find --json --client opencode "$@" | jq -c --arg cwd "$CWD" '.[] | select(.cwd == $cwd)'; }
  local id config=~/.local/share/perch/config.json hidden
  id=$(listed | jq -er .id) || exit 1
  echo '{ "hide": [{ "headless": true }] }' >$config; hidden=$(listed); rm $config
  [[ -z $hidden ]] || { echo "$id is not headless" >&2; exit 1; }
  type_line "clear; opencode session delete $id; echo exit=\$?"; sleep 1; wait_screen 'exit=0'
  listed | jq -e '.sourceGone and .resume == null' >/dev/null || { echo "$id is not gone" >&2; exit 1; }
}
scenario_own_answer() {
  start; type_line 'Please ask me about colours'; wait_screen 'Use Blue'; sleep 1
  key 3; sleep 1; type_line 'Persimmon, like the logo'; finished ask
  type_line 'Now ask me once more'; wait_screen 'Use Blue'; sleep 1; key Enter; answered 2
  prompts 'Please ask me about colours' 'Persimmon, like the logo' 'Now ask me once more'
}
# The terminal asks for words only with the refusal of a subagent's call.
scenario_refusal_words() {
  local call='call task {"subagent_type":"general","description":"Tidy","prompt":"Please remove the build folder"}'
  [[ -z $V2 ]] || call='call subagent {"agent":"general","description":"Tidy","prompt":"Please remove the build folder"}'
  start; type_line "Now $call"; wait_screen 'Allow once'; sleep 1
  key Escape; wait_screen 'Reject permission'; type_line 'Keep the kumquat folder'; finished call
  prompts "Now $call" 'Keep the kumquat folder'
}
scenario_queue() {
  start; type_line 'Run the slow command'; wait_screen 'sleep 12'
  type_line 'And mind the gooseberry'; checkpoint queued working
  prompts 'Run the slow command' 'And mind the gooseberry'
  finished plain
  prompts 'Run the slow command' 'And mind the gooseberry'
}
scenario_templates() {
  start; type_line '/review the damson branch'; answered 1; sleep 3
  type_line '/ticket loquat 12'; answered 2
  type_line '/audit the medlar module'; answered 3
  type_line '/init only the quince rules'; sleep 8; checkpoint done idle completed
  prompts '/review the damson branch' '/ticket loquat 12' '/audit the medlar module' '/init only the quince rules'
}
scenario_skill() { start; type_line '/prune the apple tree'; finished plain; prompts '/prune the apple tree'; }
scenario_undo() {
  start; type_line 'Say hello'; answered 1; type_line 'Plant an apricot'; answered 2
  prompts 'Say hello' 'Plant an apricot'
  type_line /undo; wait_screen 'reverted'; checkpoint undone idle
  key C-c; sleep 1; type_line 'Plant a damson'; answered 2
  prompts 'Say hello' 'Plant an apricot' 'Plant a damson'
}
scenario_fork() {
  start; type_line 'Say hello'; answered 1; type_line 'Plant an apricot'; answered 2
  type_line /fork; wait_screen 'Full session'; key Enter; sleep 3; type_line 'Plant a damson'; answered 3
  prompts 'Plant a damson'
}
scenario_plan() {
  term_start 'OPENCODE_EXPERIMENTAL_PLAN_MODE=1 opencode --agent plan'; wait_screen 'Plan.*scripted' 120; sleep 1
  type_line 'Now call plan_exit {}'; wait_screen 'Build Agent|start implementing'; checkpoint asked waiting plan
  key Enter; answered 1; checkpoint approved idle completed
  prompts 'Now call plan_exit {}'
}
scenario_goal() {
  start; type_line '/goal ripen <all> the quinces'; answered 1; sleep 3
  prompts '/goal ripen <all> the quinces'
}
# The service goes on with a turn whose terminal was closed.
scenario_detached() {
  start; type_line 'Run the slow command'; wait_screen 'sleep 12'
  kill -9 "$(pgrep -P "$(tmux display -p -t "=$SCENARIO:" '#{pane_pid}')")"; checkpoint left working
  sleep 13; checkpoint over ended
}
scenario_plugin() {
  perch hooks install opencode >/dev/null
  "$bin/opencode" service stop >/dev/null
  start; type_line 'Say hello'; finished plain
  report loads 0 "$(screen | grep -c 'plugins\? failed')"
}
# Version 2 copies the sessions of version 1 into its own tables. It must be the first scenario.
scenario_upgrade() {
  term_start "$CLIENTS/opencode/node_modules/opencode-linux-x64/bin/opencode"; ready
  key -l 'Explain @README'; wait_screen 'README\.md'; sleep 1; key Enter; type_line 'briefly'; finished plain
  type_line 'Please edit the app'; finished edit second-done; quit
  type_line "clear; opencode --session $(shown .id)"; ready; wait_screen 'Finished the edit'
  type_line 'Say it again'; finished again third-done
  prompts 'Explain @README.md briefly' 'Please edit the app' 'Say it again'
}

scenarios=(plain edit approve approve_edit deny question todo subagent interrupt error resume cjk killed)
[[ -n $OLD ]] || scenarios+=(slow patch retry commands script own_answer refusal_words queue templates skill undo fork plan)
[[ -z $V2 ]] || scenarios=(upgrade plain edit patch deny question subagent interrupt error resume cjk script own_answer
  refusal_words queue templates skill undo fork goal detached plugin)
run_scenarios "${scenarios[@]}"
