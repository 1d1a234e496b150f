#!/usr/bin/env bash
# package: @github/copilot@1.0.102
# Drives GitHub Copilot CLI, offline. The words that steer the scripted model are in ../models/openai-chat.mjs.
CLIENT=copilot
source "$LAB/lib.sh"

export COPILOT_OFFLINE=true COPILOT_MODEL=scripted COPILOT_PROVIDER_API_KEY=dummy COPILOT_PROVIDER_BASE_URL=http://127.0.0.1:4010/v1
echo "PATH=$CLIENTS/copilot${1:+-$1}/node_modules/.bin:$PATH PS1='shell> '" >~/.bash_profile
mkdir -p ~/.copilot/skills/tidy
printf -- '---\nname: tidy\ndescription: Tidies things\n---\nPut everything in its place.\n' >~/.copilot/skills/tidy/SKILL.md
echo '{ "trustedFolders": ["/home/dev"], "appTipShown": true }' >~/.copilot/config.json
start_model openai-chat.mjs 4010

ready() { wait_screen '/ commands' 90; sleep 2; }
start() { term_start copilot "$@"; ready; }
finished() { wait_screen "Finished the $1 request"; sleep 1; checkpoint "${2:-done}" idle completed; }
quit() { type_line /exit; wait_screen '^shell> *$'; checkpoint "${1:-quit}" ended; }
escape() { key Escape; sleep 0.2; key Escape; wait_screen '/ commands' 20; }
# shown FILTER: of the folder's latest session.
shown() { perch show --json "$(perch find --json --project "$CWD" | jq -r '.[0].id')" | jq -c --arg cwd "$CWD" "$1"; }
prompts() { report prompts "$(jq -nc '$ARGS.positional' --args "$@")" "$(shown .prompts)"; }
written() { report written "$(jq -nc '$ARGS.positional' --args "$@")" "$(shown '.filesWritten | map(ltrimstr($cwd + "/")) | sort')"; }
# answered N: waits until the folder's transcripts hold so many closing replies. The screen scrolls them away.
answered() {
  for _ in $(seq 450); do
    (($(grep -lx "cwd: $CWD" ~/.copilot/session-state/*/workspace.yaml | sed 's/workspace.yaml$/events.jsonl/' |
      xargs -r grep -sh '^{"type":"assistant.message"' | grep -c 'Finished the') < $1)) || { sleep 2; return; }
    sleep 0.2
  done
  screen >&2; exit 1
}

scenario_plain() {
  start; checkpoint started idle
  type_line 'Say hello'; finished plain
  type_line 'Now ponder the design'; wait_screen 'Hmm'; checkpoint streaming working
  finished ponder second-done; quit
}
scenario_slow() {
  start --allow-all-tools; type_line 'Run the slow command'; wait_screen 'sleep 12'; checkpoint tool-running working
  finished slow; quit
}
scenario_edit() { start --allow-all-tools; type_line 'Please edit the app'; finished edit; written src/app.ts src/new.ts; quit; }
# GPT models are offered apply_patch in place of edit and create.
scenario_patch() { start --allow-all-tools --model gpt-5.4; type_line 'Please edit the app'; finished edit; written src/app.ts src/new.ts; quit; }
scenario_approve() {
  start; type_line 'Please remove the build folder'; wait_screen 'Do you want to'; checkpoint asked waiting permission
  key Enter; checkpoint approved working
  finished remove; quit
}
scenario_deny() {
  start; type_line 'Please create a module'; wait_screen 'Do you want to'; checkpoint asked waiting permission
  key Escape; wait_screen 'cancelled by user'; checkpoint denied idle interrupted
  type_line 'Try to create it once more'; wait_screen 'Do you want to'; checkpoint asked-twice waiting permission
  key Down; sleep 0.5; key Down; sleep 0.5; key Enter; sleep 0.5; type_line 'Not that file'; finished create denied-with-feedback
  prompts 'Please create a module' 'Try to create it once more' 'Not that file'; written; quit
}
scenario_question() {
  start; type_line 'Please ask me about colours'; wait_screen 'Blue'; checkpoint asked waiting question
  key Enter; finished ask; prompts 'Please ask me about colours'; quit
}
scenario_answer() {
  start; type_line 'Please ask me about colours'; wait_screen 'Other \(type'
  key Down; sleep 0.5; key Down; wait_screen 'Type your answer'; type_line 'Mauve, please'; finished ask
  prompts 'Please ask me about colours' 'Mauve, please'; quit
}
scenario_feedback() {
  start; type_line '/plan Please propose a parser'; wait_screen 'Suggest changes'; checkpoint asked waiting plan
  key 4; sleep 1; type_line 'Write the tests first'; finished propose
  prompts 'Please propose a parser' 'Write the tests first'; quit
}
scenario_queue() {
  start; type_line 'Now ponder the design'; wait_screen 'Hmm'
  type_line 'Mind the margins'; sleep 3; key -l 'Then the footer'; sleep 0.7; key C-q; answered 3; checkpoint done idle completed
  prompts 'Now ponder the design' 'Mind the margins' 'Then the footer'; quit
}
scenario_words() {
  start --allow-all-tools --experimental
  local count=0 line lines=('/tidy the cart' 'call skill {"skill":"tidy"}' '/review the cart' '/fleet paint the shop')
  for line in "${lines[@]}"; do type_line "$line"; answered $((++count)); done
  type_line '/compact keep the prices'; wait_screen 'Compaction completed'
  type_line '/after 10s water the figs'; answered 5; checkpoint scheduled idle completed
  prompts "${lines[@]}" '/compact keep the prices' 'water the figs'; quit
}
# The scripted model never says that the task is complete, so autopilot prompts it on.
scenario_goal() {
  start --allow-all; type_line '/goal grow a persimmon'; answered 2; prompts '/goal grow a persimmon'
  report title '"grow a persimmon"' "$(shown '.title[-16:]')"
}
scenario_fork() {
  start; type_line 'Say hello'; finished plain
  type_line '/fork Another way'; wait_screen 'Forked from'; sleep 3; type_line 'Say it again'; wait_screen 'Finished the again'; sleep 2
  prompts 'Say it again'; report sessions 2 "$(perch find --json --project "$CWD" | jq length)"
}
scenario_rewind() {
  start; type_line 'Say hello'; finished plain; type_line 'Say it again'; finished again second-done
  type_line /rewind; wait_screen 'Rewind to'; key Enter; wait_screen 'Conversation only'; key Enter; wait_screen Rewound
  checkpoint rewound idle; key C-u; type_line 'Start afresh'; answered 2
  prompts 'Say hello' 'Say it again' 'Start afresh'; quit
}
# Each of these hooks puts text in the user's turn.
scenario_injected() {
  mkdir -p ~/.copilot/hooks; trap 'rm ~/.copilot/hooks/inject.json' EXIT
  jq -n '{ version: 1, hooks: ({
    sessionStart: "echo \(({ additionalContext: "From the start hook" } | tojson | @sh))",
    userPromptSubmitted: "echo \(({ additionalContext: "From the prompt hook", modifiedPrompt: "Changed by the prompt hook" } | tojson | @sh))",
    agentStop: "mkdir ~/stopped && echo \(({ decision: "block", reason: "From the stop hook" } | tojson | @sh)) || true"
  } | map_values([{ type: "command", bash: . }])) }' >~/.copilot/hooks/inject.json
  start; type_line 'Say hello'; answered 2; checkpoint done idle completed; prompts 'Say hello'; quit
}
scenario_plan() {
  start --plan; type_line 'Please propose a parser'; wait_screen 'Accept plan'; checkpoint asked waiting plan
  key Down; sleep 0.5; key Enter; finished propose; quit
}
scenario_todo() { start; type_line 'Keep a todo list'; finished todo; quit; }
scenario_subagent() { start; type_line 'Please delegate the survey'; finished delegate; prompts 'Please delegate the survey'; quit; }
scenario_interrupt() {
  start --allow-all-tools; type_line 'Now ponder the design'; wait_screen 'Hmm'; checkpoint streaming working
  escape; checkpoint escaped-stream idle interrupted
  type_line 'Run the slow command'; wait_screen 'sleep 12'; checkpoint tool-running working
  escape; checkpoint escaped-tool idle interrupted; quit
}
# Esc before the first token takes the prompt back and replaces events.jsonl.
scenario_withdraw() {
  start; type_line 'Say hello'; wait_screen 'Finished the plain request'
  finished plain
  type_line 'This one will stall'; wait_screen 'esc esc'; checkpoint sent working
  key Escape; sleep 0.2; key Escape; wait_screen '@ files' 20; checkpoint withdrawn idle
  key C-u; quit
}
scenario_error() { start; type_line 'This one will fail'; wait_screen 'Scripted refusal'; checkpoint failed idle failed; quit; }
scenario_retry() {
  start; type_line 'The server is flaky'; wait_screen 'Retrying'; checkpoint retrying working
  finished flaky; quit
}
scenario_resume() {
  start; type_line 'Say hello'; finished plain; quit
  type_line "clear; cd ~; $(perch find --project "$CWD" --json | jq -r '.[0].resume')"; ready
  wait_screen 'Finished the plain request'; checkpoint resumed idle
  type_line 'Say it again'; finished again second-done; quit second-quit
}
scenario_commands() {
  start; type_line 'Say hello'; finished plain
  type_line '/rename My own title'; checkpoint renamed idle
  type_line '!echo from the shell'; checkpoint shell idle
  type_line 'Say it again'; finished again second-done
  type_line /compact; wait_screen 'Compaction completed'; checkpoint compacted idle
  type_line /clear; sleep 3; type_line 'Start afresh'; finished plain new-done; quit
}
scenario_continue() {
  start; type_line 'Say hello'; finished plain; quit
  type_line 'clear; copilot --continue'; ready; wait_screen 'Finished the plain request'; checkpoint resumed idle
  term_stop; checkpoint terminal-closed ended
}
scenario_switch() {
  start; type_line 'Say hello'; finished plain; quit
  local id; id=$(perch find --project "$CWD" --json | jq -r '.[0].id')
  type_line 'clear; copilot'; ready; type_line "/resume $id"; wait_screen 'Finished the plain request'; sleep 2
  checkpoint switched idle
  type_line 'Say it again'; finished again second-done
  type_line /new; sleep 3; SESSION=$id checkpoint kept idle completed
}
scenario_headless() {
  term_start "copilot --allow-all-tools -p 'Run the slow command'"
  for _ in $(seq 300); do pgrep -x sleep -a | grep -q 'sleep 12' && break; sleep 0.2; done
  checkpoint tool-running working
  wait_screen '^shell> *$'; checkpoint finished ended
}
scenario_cjk() { start; type_line '请解释这个仓库的登录流程，テストも 부탁해요'; finished plain; quit; }
scenario_killed() {
  start --allow-all-tools; type_line 'Run the slow command'; wait_screen 'sleep 12'; checkpoint tool-running working
  local launcher; launcher=$(pgrep -P "$(tmux display -p -t "=$SCENARIO:" '#{pane_pid}')")
  kill -9 "$(pgrep -P "$launcher")"; checkpoint killed ended
}
scenario_container() { term_start contained copilot; ready; type_line 'Say hello'; finished plain; contained_checks; }

run_scenarios plain slow edit patch approve deny question plan todo subagent interrupt withdraw error retry resume continue switch headless commands cjk killed container \
  answer feedback queue words goal fork rewind injected
