#!/usr/bin/env bash
# package: @openai/codex@0.177.3
# Drives Codex. The words that steer the scripted model are in ../models/openai-responses.mjs.
CLIENT=codex
source "$LAB/lib.sh"
OLD=${1:-}
export PATH=$CLIENTS/codex${OLD:+-$OLD}/node_modules/.bin:$PATH DUMMY_KEY=dummy
echo "export PATH=$PATH" >~/.bash_profile

mkdir -p ~/.codex
cat >~/.codex/config.toml <<EOF
${OLD:+model = 'gpt-5.4'}
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "scripted"
base_url = "http://127.0.0.1:4010/v1"
env_key = "DUMMY_KEY"
EOF
start_model openai-responses.mjs 4010
tmux start-server \; set -g exit-empty off # A server that is shutting down would refuse the next terminal.

trust() { grep -qF "[projects.\"$CWD\"]" ~/.codex/config.toml || printf '\n[projects."%s"]\ntrust_level = "trusted"\n' "$CWD" >>~/.codex/config.toml; }
# Hooks that SETUP adds are trusted as a person would do it, in the dialog at start-up.
# BLIND=1 stands for a terminal other than tmux: perch can read neither its title nor its screen.
launch() {
  trust && term_stop && term_start ${LAUNCH:-} ${BLIND:+env -u TMUX} codex "$@"
  wait_screen 'Hooks need review|(default|medium) · ' 120
  sleep 2
  if screen | grep -q 'Hooks need review'; then
    key 2; sleep 1
    ! screen | grep -q 'Hooks need review' || key Enter
    wait_screen '(default|medium) · '; sleep 1
  fi
}
launch_alone() { if [[ $OLD ]]; then launch; else launch --no-daemon; fi; }
say() { PROMPT=$1; type_line "$1"; }
settled() { for _ in $(seq 150); do screen | grep -q 'esc to interrupt' || return 0; sleep 0.2; done; }
finished() { wait_screen "Finished: ${PROMPT:0:12}" && settled; }
ask() { say "$1" && finished; }
leave() { type_line /quit; wait_screen 'codex resume |\$ *$|# *$'; }
quit() { leave; checkpoint "${1:-quit}" ended; }
tui_pid() { pgrep -P "$(pgrep -P "$(tmux display -p -t "=$(terminal):" '#{pane_pid}')")"; }
# The id of the newest thread that has a rollout.
thread_id() { find ~/.codex/sessions -name 'rollout-*.jsonl' | grep -oE '.{36}\.jsonl$' | cut -c1-36 | sort | tail -n 1; }
# shown FILTER: of each session in the scenario's folder, oldest first.
shown() {
  perch find --json --project "$CWD" | jq -r 'sort_by(.startedAt)[].id' |
    while read -r id; do perch show --json "$id"; done | jq -sc "map($1)"
}
# typed PROMPT...: the folder has one session, with just these prompts.
typed() { report prompts "$(jq -nc '[$ARGS.positional]' --args "$@")" "$(shown .prompts)"; }

scenario_plain() {
  launch; checkpoint started idle
  ask 'say hello'; checkpoint first-turn idle completed
  ask 'and once more'; checkpoint second-turn idle completed
  report user-agents 1 "$(grep -o 'codex-tui/.*' "$OUT/model.log" | sort -u | wc -l)" # Asking the daemon must not change it.
  quit
}
scenario_spaces() {
  mkdir "$CWD/my project" && git -C "$CWD/my project" init -q
  (CWD="$CWD/my project" && trust)
  trust && term_start codex -C "'my project'" "'update nothing, set CODEX_HOME=/x --or -C not'"
  CWD="$CWD/my project"
  wait_screen 'Finished: update' 120 && settled; PROGRAMS=4 checkpoint prompt idle completed
  report attached true "$(perch status --json | jq --arg cwd "$CWD" '.sessions[] | select(.cwd == $cwd) | .pid != null')"
  quit
}
scenario_slow() {
  launch; say 'run the slow check'; wait_screen 'sleep 12|background terminal'; checkpoint tool-running working
  finished; checkpoint done idle completed
  quit
}
scenario_edit() {
  git -C "$CWD" checkout -qb feature/twice
  launch; ask 'edit the app'; checkpoint patched idle completed
  ask 'redirect some output'; checkpoint shell-write idle completed
  quit
}
scenario_approve() {
  launch; say 'deploy the site'; wait_screen 'Would you like to run'; checkpoint asked waiting permission
  key y; wait_screen 'esc to interrupt'; checkpoint approved working
  finished; checkpoint done idle completed
  quit
}
scenario_deny() {
  launch; say 'deploy the site'; wait_screen 'Would you like to run'; checkpoint asked waiting permission
  key Escape; wait_screen 'Conversation interrupted'; checkpoint denied idle interrupted
  say 'write a file outside'; wait_screen 'Would you like to make'; checkpoint asked-patch waiting permission
  key Escape; sleep 1; settled; checkpoint denied-patch idle interrupted
  quit
}
scenario_esc() {
  launch; say 'ponder this'; wait_screen 'esc to interrupt'; checkpoint thinking working
  key Escape; wait_screen 'Conversation interrupted'; checkpoint esc-thinking idle interrupted
  say 'run the slow check'; wait_screen 'sleep 12|background terminal'; checkpoint tool-running working
  key Escape; sleep 1; settled; checkpoint esc-tool idle interrupted
  sleep 12; checkpoint command-outlived-turn idle interrupted
  quit
}
scenario_plan() {
  launch; type_line /plan; wait_screen 'Plan mode'
  say 'interview me'; wait_screen 'Question 1/1'; checkpoint asked waiting question
  key Enter; finished; checkpoint answered idle completed
  say 'propose a guide'; wait_screen 'Implement this plan'; checkpoint proposed waiting plan
  key Escape; sleep 1; LIMIT=${BLIND:+dismissing a plan leaves no trace} checkpoint dismissed idle completed
  quit
}
scenario_error() {
  launch; say 'fail this request'; wait_screen 'Scripted failure'; checkpoint failed idle failed
  quit
}
scenario_resume() {
  launch; ask 'remember the number 7'; checkpoint first-turn idle completed
  quit
  launch resume "$(thread_id)"; checkpoint resumed idle completed
  ask 'what was the number'; checkpoint second-turn idle completed
  quit quit-again
}
scenario_rename() {
  launch; ask 'say hello'; sleep 1; type_line '/rename Greeting work'; wait_screen 'Greeting work'; checkpoint renamed idle completed
  quit
}
scenario_subagent() {
  launch; say 'delegate the changelog'; wait_screen 'Started .*writer|Spawned'; checkpoint child-running working
  finished; checkpoint done idle completed
  quit
}
scenario_exec() {
  trust; term_start "codex exec 'run the slow check'; echo exit=\$?"; wait_screen 'sleep 12'; checkpoint tool-running working
  wait_screen 'exit=0'; checkpoint exited ended
}
# Killing the terminal UI does not stop the turn: the daemon finishes it with nobody watching.
scenario_kill() {
  launch; say 'run the slow check'; wait_screen 'sleep 12'; checkpoint tool-running working
  kill -9 "$(tui_pid)"; checkpoint tui-killed working
  sleep 14; checkpoint turn-over ended
}
# A request for approval outlives its terminal, and resume shows it again.
scenario_close() {
  launch; say 'deploy the site'; wait_screen 'Would you like to run'; checkpoint asked waiting permission
  term_stop; checkpoint terminal-closed waiting permission
  term_start codex resume "$(thread_id)"; wait_screen 'Would you like to run'; checkpoint reattached waiting permission
  key y; finished; checkpoint done idle completed
  quit
}
scenario_kill_no_daemon() {
  launch_alone; say 'run the slow check'; wait_screen 'sleep 12|background terminal'; checkpoint tool-running working
  kill -9 "$(tui_pid)"; checkpoint killed ended
}

# The terminal moves on to another thread, and the first stays loaded for a while.
scenario_new() {
  launch; ask 'remember the number 7'; first=$(thread_id)
  type_line /new; sleep 1; key Enter # Newer versions ask whether to make a worktree.
  sleep 2; checkpoint fresh idle
  ask 'say hello'; SESSION=$(thread_id) checkpoint second idle completed
  SESSION=$first checkpoint first-left ended
  quit
}
scenario_fork() {
  launch; ask 'remember the number 7'; first=$(thread_id); leave
  launch fork "$first"; SESSION=$first checkpoint parent ended
  ask 'what was the number'; SESSION=$(thread_id) checkpoint forked idle completed
  quit
}
scenario_two() {
  launch; ask 'remember the number 7'; first=$(thread_id)
  TERMINAL=b; launch; say 'deploy the site'; wait_screen 'Would you like to run'; second=$(thread_id)
  SESSION=$first checkpoint first idle completed
  SESSION=$second checkpoint second waiting permission
  key Escape; wait_screen 'Conversation interrupted'; leave
  SESSION=$second checkpoint second-quit ended
  SESSION=$first checkpoint first-stays idle completed
  TERMINAL=''; quit
}
# A message typed mid-turn, a shell command and a compaction.
scenario_busy() {
  launch; say 'run the slow check'; wait_screen 'sleep 12|background terminal'
  say 'another slow check'; sleep 1; checkpoint steered working
  finished; checkpoint done idle completed
  type_line '!sleep 8'; sleep 1; checkpoint shell working
  sleep 7; settled; checkpoint shell-done idle completed
  type_line /compact; wait_screen 'ompacted'; settled; checkpoint compacted idle completed
  quit
}
scenario_recover() {
  launch; say 'fail this request'; wait_screen 'Scripted failure'
  ask 'say hello'; checkpoint recovered idle completed
  quit
}
# The parent's turn ends while its subagent goes on.
scenario_background() {
  launch; ask 'dispatch the changelog'; checkpoint child-running working
  sleep 14; settled; checkpoint child-done idle completed
  quit
}
scenario_child_asks() {
  launch; say 'entrust the release'; wait_screen 'Would you like to run'; checkpoint asked waiting permission
  key y; sleep 1; checkpoint approved working
  finished; checkpoint done idle completed
  quit
}
scenario_review() {
  launch; ask 'say hello'; type_line '/review the slow way'; sleep 3; checkpoint reviewing working
  sleep 10; settled; checkpoint reviewed idle completed
  quit
}
# Started from another folder, and later reopened without an id.
scenario_elsewhere() {
  trust; project=$CWD; CWD=$HOME launch -C "$project"; checkpoint started idle
  ask 'say hello'; checkpoint done idle completed
  quit; launch resume --last; checkpoint resumed idle completed
  quit quit-again
}
scenario_no_daemon() {
  launch_alone; checkpoint started idle
  say 'deploy the site'; wait_screen 'Would you like to run'; checkpoint asked waiting permission
  key y; wait_screen 'esc to interrupt'; checkpoint approved working
  finished; checkpoint done idle completed
  say 'fail this request'; wait_screen 'Scripted failure'; checkpoint failed idle failed
  type_line /plan; wait_screen 'Plan mode'
  say 'interview me'; wait_screen 'Question 1/1'; checkpoint question waiting question
  key Enter; finished; quit
}
scenario_container() {
  LAUNCH=contained launch_alone; ask 'say hello'
  contained_checks; report offered 1 "$(offered env)"
}
# Esc twice goes back to the last prompt, which is then typed anew.
scenario_rewind() {
  ${START:-launch}; ask 'remember the number 7'; ask 'now the number 8'
  sleep 2; key Escape; sleep 0.4; key Escape; sleep 1; key Enter; sleep 2; key C-u
  say 'deploy the site'; wait_screen 'Would you like to run'; checkpoint asked waiting permission
  key Escape; wait_screen 'Conversation interrupted'; ask 'no, only say hello'; checkpoint done idle completed
  quit
  typed 'remember the number 7' 'now the number 8' 'deploy the site' 'no, only say hello'
}
scenario_answers() {
  launch; PROMPT='interview me'; type_line "/plan $PROMPT"; wait_screen 'Question 1/1'
  key Tab; type_line 'but a dark one'; finished
  say 'second interview'; wait_screen 'Question 1/1'; key Down Down Tab; type_line 'make it teal'; finished
  say 'propose a guide'; wait_screen 'Implement this plan'; key Enter; wait_screen 'Finished: Implement'; settled
  checkpoint implemented idle completed
  quit
  typed 'interview me' 'but a dark one' 'second interview' 'make it teal' 'propose a guide'
}
# The plan is carried out in a new thread, which no prompt begins.
scenario_fresh_plan() {
  launch; type_line '/plan propose a guide'; wait_screen 'Implement this plan'; key Down Enter; wait_screen 'Finished: '; settled
  quit
  report prompts '[["propose a guide"],[]]' "$(shown .prompts)"
}
scenario_goal() {
  launch; type_line '/goal make the shop fast'; wait_screen 'esc to interrupt'; checkpoint pursuing working
  key Escape; sleep 1; settled; type_line '/goal clear'; checkpoint cleared idle interrupted
  quit
  typed '/goal make the shop fast'
}
scenario_commands() {
  mkdir -p "$CWD/.agents/skills/greet"
  printf -- '---\nname: greet\ndescription: Greets.\n---\nBe polite.\n' >"$CWD/.agents/skills/greet/SKILL.md"
  launch; type_line /init; wait_screen 'Finished'; settled
  type_line '/review mind the rounding'; wait_screen 'review finished'; settled
  type_line /review; sleep 1; key Down Enter; sleep 4; settled
  say '$greet the new customer'; wait_screen 'Finished: .greet'; settled
  type_line '!echo hello'; sleep 2; settled
  quit
  typed /init '/review mind the rounding' /review '$greet the new customer'
}
# A side chat is a fork.
scenario_side() {
  launch; ask 'say hello'; PROMPT='what is a kumquat'; type_line "/side $PROMPT"; finished
  report prompts '[["say hello"],["what is a kumquat"]]' "$(shown .prompts)"
}
scenario_queue() {
  launch; say 'run the slow check'; wait_screen 'sleep 12|background terminal'
  type_line 'steer to the left'; key -l 'afterwards say hello'; sleep 0.7; key Tab
  PROMPT='afterwards say hello' finished
  if [[ $OLD ]]; then ask 'from another shell'; else codex queue --thread "$(thread_id)" --message 'from another shell'; sleep 4; fi
  quit
  typed 'run the slow check' 'steer to the left' 'afterwards say hello' 'from another shell'
}
# AGENTS.md, a picture, a hook that adds context and one that sends the model back to work.
scenario_injected() {
  echo 'Use tabs.' >"$CWD/AGENTS.md"; mkdir "$CWD/.codex"
  base64 -d >"$CWD/dot.png" <<<iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==
  jq '{hooks: map_values([{hooks: [{type: "command", command: .}]}])}' >"$CWD/.codex/hooks.json" <<'JSON'
{"UserPromptSubmit": "echo Context from a hook", "Stop": "mkdir stopped 2>/dev/null || exit 0; echo Check once more >&2; exit 2"}
JSON
  launch; tmux set-buffer "$CWD/dot.png" \; paste-buffer -p -t "=$(terminal):"; wait_screen 'Image #1'
  type_line 'what is this'; wait_screen 'Finished'; sleep 3; settled
  quit
  typed '[Image #1] what is this'
}
# A question that does not stop the turn: one answer is typed, and one picked.
scenario_wonder() {
  launch; say 'wonder aloud'; wait_screen 'to answer'; key S-Left; sleep 1; type_line 'as big as a melon'; finished
  say 'wonder again'; wait_screen 'to answer'; key S-Left; sleep 1; key Enter; finished
  quit
  typed 'wonder aloud' 'as big as a melon' 'wonder again'
}
scenario_patches() {
  launch; ask 'shuffle the files'; quit
  report files '[["src/by-cd.ts","src/by-workdir.ts","src/main.ts"]]' "$(shown '.filesWritten | map(sub(".*/patches/"; "")) | sort')"
  [[ $OLD ]] || codex archive "$(thread_id)"
  typed 'shuffle the files'
}
scenario_guardian() {
  launch --approve-for-me; ask 'deploy the site'; quit
  typed 'deploy the site'
}
scenario_rewind_no_daemon() { START=launch_alone scenario_rewind; }
scenario_blind_approve() { BLIND=1 scenario_approve; }
scenario_blind_new() { BLIND=1 scenario_new; }
scenario_blind_two() { BLIND=1 scenario_two; }
scenario_blind_resume() { BLIND=1 scenario_resume; }
scenario_blind_no_daemon() { BLIND=1 scenario_no_daemon; }
scenario_blind_elsewhere() { BLIND=1 scenario_elsewhere; }
scenario_blind_plan() { BLIND=1 scenario_plan; }

scenarios=(plain slow edit approve deny esc plan error resume rename exec kill_no_daemon new fork two busy recover review elsewhere no_daemon)
scenarios+=(spaces rewind answers commands queue injected patches)
scenarios+=(blind_approve blind_new blind_two blind_resume blind_no_daemon blind_elsewhere blind_plan)
[[ $OLD ]] || scenarios+=(subagent background child_asks kill close container rewind_no_daemon fresh_plan goal side wonder guardian)
run_scenarios "${scenarios[@]}"
