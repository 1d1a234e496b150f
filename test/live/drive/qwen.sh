#!/usr/bin/env bash
# package: @qwen-code/qwen-code@0.24.4
# Drives Qwen Code's terminal UI against models/qwen.mjs. It needs Node 22 or later: yours, or one in $CLIENTS/node24.
# SETUP='touch ~/no-tmux' hides the terminal from perch, as any terminal but tmux is.
CLIENT=qwen
source "$LAB/lib.sh"
export PATH=$CLIENTS/node24/bin:$CLIENTS/qwen${1:+-$1}/node_modules/.bin:$PATH
export OPENAI_BASE_URL=http://127.0.0.1:8107/v1 OPENAI_API_KEY=dummy-key OPENAI_MODEL=scripted

mkdir -p ~/.qwen
echo 'set -g default-command "bash --noprofile --norc"' >~/.tmux.conf # a login shell would reset PATH
printf '#!/bin/sh\nuntil rm "%s/release" 2>/dev/null; do sleep 0.2; done\necho ok\n' "$OUT" >~/bin/slow-build
chmod +x ~/bin/slow-build
jq -n '{security: {auth: {selectedType: "openai"}}, general: {enableAutoUpdate: false}, privacy: {usageStatisticsEnabled: false},
  tools: {approvalMode: "default", todoWrite: {enabled: true}}, ui: {enableFollowupSuggestions: false},
  memory: {enableManagedAutoMemory: false, enableManagedAutoDream: false}}' >~/.qwen/settings.json
start_model qwen.mjs 8107

# release: lets the held reply or the slow command go on.
release() {
  touch "$OUT/release"
  for _ in $(seq 600); do [[ -e $OUT/release ]] || return 0; sleep 0.1; done
  echo "$SCENARIO: nothing to release" >&2; exit 1
}
start() {
  rm -f "$OUT/release"; term_stop
  term_start "$([[ ! -e ~/no-tmux ]] || echo 'unset TMUX;')" "$@"
  wait_screen 'Type your message' 120; sleep 3
}
ask() { type_line "$1"; }
gone() {
  for _ in $(seq 150); do pgrep -P "$(tmux display -p -t "=$(terminal):" '#{pane_pid}')" >/dev/null || return 0; sleep 0.2; done
  echo "$SCENARIO: still running" >&2; exit 1
}
quit() { type_line /quit; gone; checkpoint exited ended; }
# settled REGEX: the screen shows REGEX and the spinner has gone.
settled() { wait_screen "$1"; for _ in $(seq 150); do screen | grep -q 'esc to cancel' || return 0; sleep 0.2; done; }
dialog() { wait_screen "$1"; sleep 1; }
# prompts_are PROMPT...: of the latest session in this folder.
prompts_are() {
  local id; id=$(perch find --json | jq -r --arg cwd "$CWD" 'map(select(.cwd == $cwd)) | max_by(.updatedAt).id')
  report prompts "$(IFS='|'; echo "$*")" "$(perch show --json "$id" | jq -r '.prompts | join("|")')"
}
# echoed WORDS: asks for something that the model only repeats.
echoed() { ask "$1"; settled "Heard: ${2:-$1}"; sleep 1; }

scenario_plain() { # a turn, /rename, exit, perch's resume command, an API error
  start qwen; checkpoint started idle
  ask 'Explain what this repository does, 请用中文'; wait_screen 'esc to cancel'; sleep 1; checkpoint thinking working
  release; settled 'exports one constant'; checkpoint answered idle completed
  type_line '/rename Repository tour'; wait_screen '[Rr]enamed'; checkpoint renamed idle completed; quit
  start "cd /; $(perch resume --print 'Repository tour')"; wait_screen 'exports one constant'; checkpoint resumed idle completed
  ask 'Now send a bad request'; settled 'Scripted failure'; checkpoint failed idle failed
  term_stop; sleep 5; checkpoint terminal-closed ended
}
scenario_approve() {
  start qwen
  ask 'Bump the constant, log it and build'; dialog 'Apply this change'; checkpoint edit-asked waiting permission
  key Enter; dialog 'CHANGES\.md'; dialog 'Apply this change'; checkpoint write-asked waiting permission
  key Enter; dialog 'Allow execution'; checkpoint shell-asked waiting permission
  key Enter; dialog 'esc to cancel'; checkpoint approved-running working
  release; settled 'Bumped and built'; checkpoint done idle completed
  quit
}
scenario_interrupt() { # a denied write, Esc while streaming, Esc before any output
  start qwen
  ask 'Add a licence to the project'; dialog 'Apply this change'; checkpoint asked waiting permission
  key Escape; sleep 1; settled 'Type your message'; checkpoint denied idle interrupted
  ask 'Write a long essay about constants'; wait_screen 'Once upon a time'; checkpoint streaming working
  key Escape; settled '[Cc]ancelled'; checkpoint esc idle interrupted
  key C-u # Esc put the prompt back in the input box
  ask 'Explain it again'; dialog 'esc to cancel'; key Escape; sleep 1; settled .
  LIMIT='Esc before any output leaves no record' checkpoint esc-before-output idle interrupted
}
scenario_plan() { # a question, a plan and a todo list
  start qwen --approval-mode plan
  ask 'Help me pick a database'; dialog 'A server'; checkpoint question-asked waiting question
  key Enter; settled 'Going with your choice'; checkpoint answered idle completed
  ask 'Plan the cache layer'; dialog 'like to proceed'; checkpoint plan-asked waiting plan
  key Down; sleep 0.5; key Enter; wait_screen 'Add the cache'; checkpoint approved working
  release; settled 'Cache added'; checkpoint done idle completed
  quit
}
scenario_words() { # an answer that is picked, and one that is typed
  start qwen
  ask 'Help me pick a database'; dialog 'A server'; key Enter; settled 'Going with your choice'
  ask 'Pick another database'; dialog 'Type something'; key Down; sleep 0.5; key Down; sleep 0.5; type_line 'a ledger of quinces'
  sleep 3; settled 'Going with your choice'; checkpoint done idle completed
  prompts_are 'Help me pick a database' 'Pick another database' 'a ledger of quinces'
}
scenario_commands() { # a custom command, a skill, an attached file, a shell line, and built-in commands with words
  mkdir -p ~/.qwen/commands ~/.qwen/skills/prune
  echo 'Expanded orchard text about {{args}}' >~/.qwen/commands/assess.md
  printf -- '---\nname: prune\ndescription: Prunes\n---\nCut the orchard back.\n' >~/.qwen/skills/prune/SKILL.md
  start qwen; echoed '/assess the pears' Expanded
  ask '/prune the orchard vines'; sleep 5; settled .
  ask 'look at @README.md closely'; sleep 5; settled .
  key -l '!'; sleep 1; type_line 'echo sloe'; sleep 3; key Escape; sleep 1
  type_line '/rename Fruit'; wait_screen '[Rr]enamed'
  type_line '/btw are medlars ripe'; sleep 4; key Escape; sleep 1
  echoed '/plan a bigger orchard' 'a bigger'; checkpoint done idle completed
  prompts_are '/assess the pears' '/prune the orchard vines' 'look at @README.md closely' '/btw are medlars ripe' '/plan a bigger orchard'
}
scenario_goal() { # a session that begins with /goal
  start qwen; ask '/goal ripen the loquats'; sleep 8; key Escape; sleep 2; type_line '/goal clear'; sleep 3
  prompts_are '/goal ripen the loquats'
}
scenario_injected() { # hooks add context, and send the model on once
  printf '#!/bin/sh\necho %s\n' "'{\"hookSpecificOutput\": {\"additionalContext\": \"Context from a hook\"}}'" >~/bin/add-context
  printf '#!/bin/sh\nmkdir ~/sent-on 2>/dev/null && echo %s || echo {}\n' "'{\"decision\": \"block\", \"reason\": \"Check the orchard\"}'" >~/bin/send-on
  chmod +x ~/bin/{add-context,send-on}; mkdir "$CWD/.qwen"
  jq -n 'def run(c): [{hooks: [{type: "command", command: c}]}];
    {hooks: {SessionStart: run("add-context"), UserPromptSubmit: run("add-context"), Stop: run("send-on")}}' >"$CWD/.qwen/settings.json"
  start qwen; ask 'water the plums'; wait_screen 'Check the orchard'; sleep 3; settled .
  HOOKS='' checkpoint done idle completed # the screen calls this hook's refusal an error
  prompts_are 'water the plums'
}
scenario_queue() { # typed while a command runs; then a subagent, whose notice starts a turn
  start qwen --approval-mode yolo
  ask 'Start the slow job'; dialog 'slow-build'; type_line 'then the orchard figs'; sleep 1; release; settled 'Heard: then'
  ask 'Delegate the errand'; sleep 10; settled .; checkpoint done idle completed
  prompts_are 'Start the slow job' 'then the orchard figs' 'Delegate the errand'
  report errand 1 "$(perch find --json --file docs/errand.md | jq length)"
}
scenario_rewind() { # a rewind, /compress, and a fork
  start qwen; echoed 'orchard apricots'; echoed 'orchard damsons'
  key Escape; sleep 0.3; key Escape; dialog 'Rewind Conversation'; key Enter; sleep 2; key Enter; sleep 2; key C-u
  checkpoint rewound idle completed
  echoed 'orchard cherries'; type_line /compress; settled 'history compressed'; checkpoint compressed idle completed
  prompts_are 'orchard apricots' 'orchard damsons' 'orchard cherries'; quit
  start qwen --continue --fork-session; echoed 'orchard walnuts'; checkpoint forked idle completed
  prompts_are 'orchard apricots' 'orchard cherries' 'orchard walnuts'
}
scenario_killed() { # /clear, then kill -9 in the new session's first turn
  start qwen
  ask 'Say hello to the team'; settled 'Happy to help'; checkpoint answered idle completed
  type_line /clear; sleep 3; checkpoint cleared idle
  ask 'Write a long essay about constants'; wait_screen 'Once upon a time'; checkpoint streaming working
  kill -9 "$(jq -r --arg cwd "$CWD" 'select(.cwd == $cwd).pid' ~/.qwen/sessions/*.json)"; gone; checkpoint killed ended
}
scenario_container() { start contained qwen; ask 'Say hello to the team'; settled 'Happy to help'; contained_checks; }

run_scenarios plain approve interrupt plan words commands goal injected queue rewind killed container
