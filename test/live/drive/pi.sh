#!/usr/bin/env bash
# package: @earendil-works/pi-coding-agent@1.10.0
# Drives pi. The words that steer the scripted model are in ../models/openai-chat.mjs.
# pi needs Node 22 or later: run this with one, or put one in $CLIENTS_DIR/node24.
CLIENT=pi
source "$LAB/lib.sh"

export PI_OFFLINE=1
echo "PATH=$CLIENTS/node24/bin:$CLIENTS/pi/node_modules/.bin:$PATH PS1='shell> '" >~/.bash_profile
examples=$CLIENTS/pi/node_modules/@earendil-works/pi-coding-agent/examples/extensions
mkdir -p ~/.pi/agent/{prompts,skills/tidy}
printf -- '---\nname: tidy\ndescription: Tidies things\n---\nPut everything in its place.\n' >~/.pi/agent/skills/tidy/SKILL.md
printf -- '---\ndescription: A ticket\n---\nInvestigate the ticket $1 and report what is left to do. Mind ${2:-the tests}.\n' >~/.pi/agent/prompts/ticket.md
cat >~/.pi/agent/models.json <<'JSON'
{ "providers": { "lab": { "baseUrl": "http://127.0.0.1:4010/v1", "api": "openai-completions", "apiKey": "dummy", "models": [{ "id": "scripted" }] } } }
JSON
echo '{ "defaultProvider": "lab", "defaultModel": "scripted", "compaction": { "keepRecentTokens": 1 } }' >~/.pi/agent/settings.json
start_model openai-chat.mjs 4010

ready() { wait_screen '%/.*scripted'; sleep 1; }
start() { term_start pi "$@"; ready; }
finished() { wait_screen "Finished the $1 request"; checkpoint "${2:-done}" idle completed; }
quit() { type_line /quit; wait_screen '^shell> *$'; checkpoint "${1:-quit}" ended; }
asked() { LIMIT=$([[ -n $HOOKS ]] || echo 'pi leaves no sign of a dialog') checkpoint asked waiting "$1"; }
# shown FILTER: of the folder's latest session.
shown() { perch show --json "$(perch find --json --project "$CWD" | jq -r '.[0].id')" | jq -c --arg cwd "$CWD" "$1"; }
prompts() { report prompts "$(jq -nc '$ARGS.positional' --args "$@")" "$(shown .prompts)"; }
written() { report written "$(jq -nc '$ARGS.positional' --args "$@")" "$(shown '.filesWritten | map(ltrimstr($cwd + "/")) | sort')"; }
# answered N: waits until the folder's sessions hold so many closing replies.
answered() {
  for _ in $(seq 300); do
    (($(grep -sh 'Finished the' ~/.pi/agent/sessions/*-"$SCENARIO"--/*.jsonl | wc -l) < $1)) || { sleep 1; return; }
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
  start; type_line 'Run the slow command'; wait_screen 'sleep 12'; checkpoint tool-running working
  finished slow; quit
}
scenario_edit() { start; type_line 'Please edit the app'; finished edit; written src/app.ts src/new.ts; quit; }
# pi has no approvals or questions of its own: these three load the example extensions it ships with.
scenario_approve() {
  start -e "$examples/permission-gate.ts"
  type_line 'Please remove the build folder'; wait_screen 'Allow\?'; asked permission
  key Enter; checkpoint approved working
  finished remove; quit
}
scenario_deny() {
  start -e "$examples/permission-gate.ts"
  type_line 'Please remove the build folder'; wait_screen 'Allow\?'; asked permission
  key Down Enter; finished remove denied; quit
}
scenario_question() {
  start -e "$examples/question.ts"
  type_line 'Please ask me about colours'; wait_screen 'Use Blue'; asked question
  key Enter; finished ask; prompts 'Please ask me about colours'; quit
}
scenario_answer() {
  start -e "$examples/question.ts"
  type_line 'Please ask me about colours'; wait_screen 'Use Blue'
  key Down Down Enter; wait_screen 'Your answer'; type_line 'Mauve, please'; finished ask
  prompts 'Please ask me about colours' 'Mauve, please'; quit
}
scenario_queue() {
  start; type_line 'Now ponder the design'; wait_screen 'Hmm'
  type_line 'Mind the margins'; key -l 'Then the footer'; sleep 0.7; key M-Enter; answered 3; checkpoint done idle completed
  prompts 'Now ponder the design' 'Mind the margins' 'Then the footer'; quit
}
scenario_words() {
  start @README.md "'What is this?'"; answered 1
  type_line '/skill:tidy the cart'; answered 2
  type_line '/ticket 42'; answered 3
  prompts 'What is this?' '/skill:tidy the cart' '/ticket 42'; report title '"What is this?"' "$(shown .title)"; quit
}
scenario_tree() {
  start; type_line 'Say hello'; answered 1; type_line 'Say it again'; answered 2
  type_line /tree; wait_screen 'Session Tree'; key Up Enter; wait_screen 'No summary'; key Enter; wait_screen 'Navigated'
  key C-u; type_line 'Start afresh'; answered 3; checkpoint done idle completed
  prompts 'Say hello' 'Say it again' 'Start afresh'
  type_line /clone; wait_screen 'Cloned'; type_line 'Only in the clone'; answered 6
  prompts 'Only in the clone'; report sessions 2 "$(perch find --json --project "$CWD" | jq length)"; quit
}
# An extension starts the first turn, and adds a hidden message to every later one.
scenario_injected() {
  cat >~/inject.js <<'JS'
export default function (pi) {
  pi.registerCommand('nudge', { handler: () => pi.sendMessage({ customType: 'nudge', content: 'The build is red', display: true }, { triggerTurn: true }) })
  pi.on('before_agent_start', ({ prompt }) => prompt === 'Say hello' ? { message: { customType: 'rules', content: 'Be brief', display: false } } : undefined)
}
JS
  start -e ~/inject.js; type_line /nudge; answered 1; checkpoint nudged idle completed
  prompts; report title '"The build is red"' "$(shown .title)"
  type_line 'Say hello'; answered 2; prompts 'Say hello'; report new-title '"Say hello"' "$(shown .title)"; quit
}
scenario_nested() {
  start --tools read,write,codemode
  type_line 'call codemode {"code":"await tools.write({ path: `src/new.ts`, content: `x` })"}'; finished call; written src/new.ts; quit
}
scenario_interrupt() {
  start; type_line 'Now ponder the design'; wait_screen 'Hmm'; checkpoint streaming working
  key Escape; wait_screen 'aborted'; checkpoint escaped-stream idle interrupted
  type_line 'Run the slow command'; wait_screen 'sleep 12'; checkpoint tool-running working
  key Escape; wait_screen 'Command aborted'; checkpoint escaped-tool idle interrupted
  quit
}
scenario_error() { start; type_line 'This one will fail'; wait_screen 'Scripted refusal'; checkpoint failed idle failed; quit; }
scenario_retry() {
  start; type_line 'The server is flaky'; wait_screen 'Retrying'; checkpoint retrying working
  finished flaky; quit
}
scenario_resume() {
  start; type_line 'Say hello'; finished plain; quit
  type_line "clear; cd ~; $(perch find --json --client pi --limit 1 | jq -r '.[0].resume')"
  ready; wait_screen 'Finished the plain request'; checkpoint resumed idle
  type_line 'Say it again'; finished again second-done; quit second-quit
}
scenario_commands() {
  start; type_line 'Say hello'; finished plain
  type_line '/name My own title'; checkpoint renamed idle
  type_line '!echo from the shell'; checkpoint shell idle
  type_line 'Say it again'; finished again second-done
  type_line /compact; wait_screen 'Compacted'; checkpoint compacted idle
  type_line /new; wait_screen 'New session'; type_line 'Start afresh'; finished plain new-done; quit
}
scenario_cjk() { start; type_line '请解释这个仓库的登录流程，テストも 부탁해요'; finished plain; quit; }
scenario_killed() {
  start; type_line 'Run the slow command'; wait_screen 'sleep 12'; checkpoint tool-running working
  kill -9 "$(pgrep -P "$(tmux display -p -t "=$SCENARIO:" '#{pane_pid}')")"; checkpoint killed ended
}

run_scenarios plain slow edit approve deny question interrupt error retry resume commands cjk killed answer queue words tree injected nested
