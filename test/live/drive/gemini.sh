#!/usr/bin/env bash
# package: @google/gemini-cli@0.72.0
# Drives Gemini CLI's terminal UI against models/gemini.mjs. Given a version, it drives that older client.
# SETUP='touch ~/no-tmux' hides the terminal from perch, as any terminal but tmux is.
CLIENT=gemini
source "$LAB/lib.sh"
OLD_VERSION=${1:-}
export GEMINI_API_KEY=dummy GOOGLE_GEMINI_BASE_URL=http://127.0.0.1:4011
use_version() { ln -sf "$CLIENTS/gemini${1:+-$1}/node_modules/.bin/gemini" ~/bin/gemini; }
use_version "$OLD_VERSION"

echo 'set -g default-command "bash --noprofile --norc"' >~/.tmux.conf # a login shell would reset PATH
mkdir -p ~/.gemini/policies
echo "{\"$HOME/code\": \"TRUST_FOLDER\"}" >~/.gemini/trustedFolders.json
printf '[[rule]]\n%b\ndecision = "allow"\npriority = 100\n\n' 'toolName = "run_shell_command"\ncommandPrefix = "sleep"' \
  'toolName = "write_todos"' >~/.gemini/policies/allow.toml
jq -n --arg old "$OLD_VERSION" '{security: {auth: {selectedType: "gemini-api-key"}}, privacy: {usageStatisticsEnabled: false},
  general: (if $old == "" then {enableAutoUpdate: false, enableAutoUpdateNotification: false}
    else {disableAutoUpdate: true, disableUpdateNag: true} end)}' >~/.gemini/settings.json
start_model gemini.mjs 4011

start() {
  term_stop
  term_start "$([[ ! -e ~/no-tmux ]] || echo 'unset TMUX;')" "$@"
  wait_screen 'Type your message' 120; sleep 3
}
# An Enter that the client reads together with the text counts as pasted.
say() { key -l -- "$1"; wait_screen "[>*] +$1"; sleep 1; key Enter; }
settled() { wait_screen "$1" 120; for _ in $(seq 150); do screen | grep -q 'esc to cancel' || return 0; sleep 0.2; done; }
ask() { say "$1"; settled "Finished: ${1:0:12}"; }
launcher() { pgrep -P "$(tmux display -p -t "=$(terminal):" '#{pane_pid}')"; }
gone() { for _ in $(seq 300); do launcher >/dev/null || return 0; sleep 0.2; done; echo "$SCENARIO: still running" >&2; exit 1; }
quit() { say /quit; gone; checkpoint "${1:-quit}" ended; }
# found WORDS FIELD: of the one session here that has these words.
found() { perch find --json "$1" | jq -er --arg cwd "$CWD" "map(select(.cwd == \$cwd)) | select(length == 1)[0].$2"; }
# prompts_are PROMPT...: of the session here that has the first.
prompts_are() {
  report prompts "$(IFS='|'; echo "$*")" "$(perch show --json "$(found "$1" id)" | jq -r '.prompts | join("|")')"
}
# settings JSON: for this scenario's folder alone.
settings() { mkdir -p "$CWD/.gemini" && echo "$1" >"$CWD/.gemini/settings.json"; }
# An older client records a call only with its result.
asked() { LIMIT=${OLD_VERSION:+no call is recorded yet} checkpoint "$@"; }

scenario_plain() {
  start gemini; checkpoint started idle
  ask '修复登录页面的错误'; checkpoint answered idle completed
  say 'run the slow check'; wait_screen 'sleep 12'; checkpoint tool-running working
  settled 'Finished: run'; checkpoint done idle completed
  say 'fail this request'; settled 'API Error'; checkpoint failed idle failed
  quit
}
scenario_edit() {
  start gemini; say 'edit the app'; wait_screen 'Apply this change'; sleep 1; asked asked waiting permission
  key 2; settled 'Finished: edit'; checkpoint done idle completed
  quit
}
scenario_approve() {
  start gemini; say 'deploy the site'; wait_screen 'Allow execution'; sleep 1; checkpoint asked waiting permission
  key Enter; wait_screen 'esc to cancel'; sleep 1; checkpoint approved working
  settled 'Finished: deploy'; checkpoint done idle completed
  term_stop; sleep 5; checkpoint terminal-closed ended
}
scenario_deny() {
  start gemini; say 'edit the app'; wait_screen 'Apply this change'; sleep 1; asked asked waiting permission
  key Escape; wait_screen 'Request cancelled'; checkpoint denied idle interrupted
  quit
}
scenario_esc() {
  start gemini; say 'run the slow check'; wait_screen 'sleep 12'; checkpoint tool-running working
  key Escape; wait_screen 'Request cancelled'; checkpoint esc-tool idle interrupted
  say 'ponder this'; wait_screen 'esc to cancel'; sleep 2; checkpoint thinking working
  key Escape; sleep 1; settled .; checkpoint esc-thinking idle interrupted
}
scenario_plan() {
  start gemini --approval-mode plan
  say 'interview me'; wait_screen 'Answer Questions'; checkpoint asked waiting question
  key Enter; settled 'Finished: interview'; checkpoint answered idle completed
  say 'propose a guide'; wait_screen 'Ready to start implementation'; sleep 1; checkpoint proposed waiting plan
  key Enter; settled 'Finished: propose'; checkpoint accepted idle completed
}
scenario_words() { # an answer that is picked, one that is typed, and feedback on a plan
  start gemini --approval-mode plan
  say 'interview me'; wait_screen 'Answer Questions'; key Enter; settled 'Finished: interview me'
  say 'again, interview me'; wait_screen 'Answer Questions'; sleep 1
  key Down; sleep 0.5; key Down; sleep 0.5; type_line 'a shade of quince'; settled 'Finished: again'
  say 'propose a guide'; wait_screen 'Ready to start implementation'; sleep 1
  key Down; sleep 0.5; key Down; sleep 0.5; type_line 'mention the medlars'; settled 'Finished: propose'
  checkpoint done idle completed
  prompts_are 'interview me' 'again, interview me' 'a shade of quince' 'propose a guide' 'mention the medlars'
}
scenario_commands() { # a custom command, an attached file, a shell line, another folder and /plan with words
  mkdir -p ~/.gemini/commands ~/code/beside
  echo 'prompt = "Expanded text about {{args}}"' >~/.gemini/commands/assess.toml
  start gemini; say '/assess the pears'; settled 'Finished: Expanded'
  say 'look at @README.md closely'; settled 'Finished: '; sleep 3
  key -l '!'; sleep 1; type_line 'echo sloe'; sleep 3; key Escape; sleep 1; checkpoint shell-line idle completed
  type_line "/directory add $HOME/code/beside "; sleep 1; key Enter; sleep 3
  say '/plan a bigger orchard'; settled 'Finished: a bigger'
  checkpoint done idle completed
  prompts_are '/assess the pears' 'look at @README.md closely' '/plan a bigger orchard'
}
scenario_injected() { # hooks add context, and send the model on once
  printf '#!/bin/sh\necho %s\n' "'{\"hookSpecificOutput\": {\"additionalContext\": \"Context from a hook\"}}'" >~/bin/add-context
  printf '#!/bin/sh\nmkdir ~/sent-on 2>/dev/null && echo %s || echo {}\n' "'{\"decision\": \"deny\", \"reason\": \"Check it over\"}'" >~/bin/send-on
  chmod +x ~/bin/{add-context,send-on}
  settings "$(jq -n 'def run(c): [{hooks: [{type: "command", command: c}]}];
    {hooks: {SessionStart: run("add-context"), BeforeAgent: run("add-context"), AfterAgent: run("send-on")}}')"
  start gemini; say 'water the plums'; settled 'Finished: Check it'; checkpoint done idle completed
  ask 'System: is down, why'
  prompts_are 'water the plums' 'System: is down, why'
}
scenario_queue() { # typed during a turn: queued, and then as steering
  start gemini; say 'run the slow check'; wait_screen 'sleep 12'; say 'then the figs'; settled 'Finished: then the figs'
  prompts_are 'run the slow check' 'then the figs'; quit
  settings '{"experimental": {"modelSteering": true}}'
  start gemini; say 'one more slow look'; wait_screen 'sleep 12'; say 'skip the limes'; settled 'Finished: User steering'
  checkpoint steered idle completed; prompts_are 'one more slow look' 'skip the limes'
}
scenario_rewind() { # /rewind, and a saved chat that is loaded again
  start gemini; ask 'plant apricots'; ask 'plant damsons'
  say '/chat save orchard'; wait_screen 'saved with tag'
  say /rewind; wait_screen 'Stay at current'; sleep 1; key Up; sleep 0.5; key Enter; wait_screen 'Rewind conversation'; sleep 1; key Enter
  sleep 2; key C-u; checkpoint rewound idle completed; ask 'plant cherries'
  type_line '/chat resume orchard '; sleep 3; checkpoint loaded idle completed; ask 'plant walnuts'
  prompts_are 'plant apricots' 'plant damsons' 'plant cherries' 'plant walnuts'
}
scenario_subagent() {
  start gemini --approval-mode yolo; say 'delegate this'; wait_screen 'sleep 8|Scripted command'; checkpoint running working
  settled 'Finished: delegate'; checkpoint done idle completed
  prompts_are 'delegate this'; found 'sleep 8' id >/dev/null
}
resume_from_elsewhere() {
  # An older client files a session under a hash, which only a known folder can explain.
  jq -n --arg cwd "$CWD" --arg code ~/code '{($cwd): "TRUST_FOLDER", ($code): "TRUST_FOLDER"}' >~/.gemini/trustedFolders.json
  perch index --rebuild >/dev/null 2>&1
  start "cd /; $(found remember resume)"; wait_screen 'remember the number 7'; checkpoint resumed idle completed
  say 'what was the number'; settled 'The number was 7'; checkpoint second-turn idle completed
  quit quit-again; prompts_are 'remember the number 7' 'what was the number'
}
scenario_resume() {
  start gemini; ask 'remember the number 7'; checkpoint first-turn idle completed
  quit; resume_from_elsewhere
}
scenario_upgrade() { # today's client resumes the older one's session
  [[ -d $CLIENTS/gemini ]] || { echo "$SCENARIO: drive today's version first, which installs it" >&2; exit 1; }
  start gemini; ask 'remember the number 7'; checkpoint first-turn idle completed
  quit; use_version ''; trap 'use_version "$OLD_VERSION"' EXIT; resume_from_elsewhere
}
scenario_clear() { # /compress, then /clear, which starts another session in the same process
  start gemini; ask 'say hello'; ask 'and once more'; ask 'a third time'; ask 'a fourth time'
  say /compress; settled '[Cc]ompress(ed|ion)'; checkpoint compressed idle completed
  prompts_are 'say hello' 'and once more' 'a third time' 'a fourth time'
  say /clear; sleep 3; checkpoint cleared idle
  ask 'start afresh'; SESSION=$(found afresh id) checkpoint done idle completed
}
scenario_two() { # two clients in one folder
  start gemini; ask 'say hello'
  TERMINAL=second start gemini; TERMINAL=second say 'deploy the site'; TERMINAL=second wait_screen 'Allow execution'; sleep 1
  local first second; first=$(found hello id) second=$(found deploy id)
  SESSION=$first checkpoint first idle completed; SESSION=$second checkpoint second waiting permission
  TERMINAL=second term_stop; sleep 5
  SESSION=$first checkpoint first-stays idle completed; SESSION=$second checkpoint second-closed ended
}
scenario_kill() { # the client is a launcher and its child
  start gemini; say 'run the slow check'; wait_screen 'sleep 12'; checkpoint tool-running working
  kill -9 "$(pgrep -P "$(launcher)")" "$(launcher)"; checkpoint killed ended
}

if [[ -n $OLD_VERSION ]]; then
  run_scenarios edit deny resume upgrade
else
  run_scenarios plain edit approve deny esc plan words commands injected queue rewind subagent resume clear two kill
fi
