# shellcheck shell=bash
# The current client: what can happen within a turn.

scenario_plain() { # one turn, then over a minute of silence: the idle Notification is not a wait
  start claude; checkpoint started idle
  ask 'Explain what this repository does'; wait_screen 'esc to interrupt'; checkpoint thinking working
  release; settled 'exports one constant'; checkpoint answered idle completed
  sleep 65; checkpoint idle-65s idle completed
  quit
}

scenario_long_tool() { # a tool that needs no permission, run to its end and then stopped with Esc
  start claude
  ask 'Run the test suite'; wait_screen 'slow-test'; sleep 2; checkpoint running working
  sleep 10; checkpoint still-running working
  release; settled 'All tests pass'; checkpoint done idle completed
  ask 'Run the test suite once more'; sleep 3; checkpoint running-again working
  key Escape; settled Interrupted; checkpoint esc idle interrupted
  quit
}

scenario_approve() {
  git -C "$CWD" checkout -qb feature/bump; start claude
  ask 'Bump the constant, log it and build'; dialog 'make this edit'; checkpoint edit-asked waiting permission
  sleep 7; checkpoint edit-still-asked waiting permission
  key Enter; dialog 'want to create'; checkpoint write-asked waiting permission
  key Enter; dialog 'want to proceed'; checkpoint bash-asked waiting permission
  key Enter; wait_screen 'esc to interrupt'; checkpoint approved-running working
  release; settled 'Bumped and built'; checkpoint done idle completed
  quit
}

scenario_deny() {
  start claude
  ask 'Add a licence to the project'; dialog 'want to create'; checkpoint asked waiting permission
  key 3; settled 'Rejected write'; checkpoint denied idle interrupted
  ask 'Try the licence again'; dialog 'want to create'; checkpoint asked-again waiting permission
  key Escape; sleep 1; settled 'Rejected write'; checkpoint esc idle interrupted
  quit
}

scenario_interrupt() { # Esc before any output takes the prompt back; Esc after some output leaves a marker
  start claude
  ask 'Write a long essay about constants'; wait_screen 'Once upon a time'; checkpoint streaming working
  key Escape; settled Interrupted; checkpoint esc idle interrupted
  ask 'Ponder the meaning of n'; wait_screen 'esc to interrupt'; checkpoint no-output-yet working
  key Escape; settled .; checkpoint esc-before-output idle interrupted
  key C-u; ask 'Make the essay shorter'; sleep 2; wait_screen 'esc to interrupt'; checkpoint streaming-again working
  key C-c; settled .; checkpoint ctrl-c idle interrupted
  quit
}

scenario_question() {
  start claude
  ask 'Help me pick a database'; dialog 'Which database'; checkpoint asked waiting question
  sleep 7; checkpoint still-asked waiting question
  key Enter; settled 'Going with your choice'; checkpoint answered idle completed
  quit
}

scenario_plan() {
  start claude --permission-mode plan
  ask 'Plan the cache layer'; dialog 'like to proceed'; checkpoint asked waiting plan
  sleep 7; checkpoint still-asked waiting plan
  key Enter; wait_screen "Approved Claude"; checkpoint approved working
  release; settled 'Cache added'; checkpoint done idle completed
  quit
}

scenario_tasks() { # the default model gets no task tools unless this variable is set
  start CLAUDE_CODE_ENABLE_TODO_TOOLS=1 claude --permission-mode acceptEdits
  ask 'Make a checklist for the parser and start on it'; wait_screen 'parser\.ts'; checkpoint first-task working
  release; settled 'One of two'; checkpoint done idle completed
  quit
}

scenario_todos() { # the older TodoWrite tool
  start CLAUDE_CODE_ENABLE_TODO_TOOLS=1 CLAUDE_CODE_ENABLE_TASKS=0 claude
  ask 'Keep a todo list for the release'; settled 'Todos noted'; checkpoint done idle completed
  quit
}

scenario_subagent() { # the subagent outlives the turn that started it, and asks for permission itself
  start claude
  ask 'Delegate a survey of the code'; wait_screen 'survey is under way'; checkpoint subagent-running working
  release; dialog 'want to create'; checkpoint subagent-asked waiting permission
  key Enter; sleep 1; checkpoint subagent-approved working
  release; settled 'background work has finished'; checkpoint done idle completed
  quit
}

scenario_api_error() {
  start claude
  ask 'Pretend the API is flaky'; wait_screen '[Rr]etrying'; checkpoint retrying working
  release; settled Recovered; checkpoint recovered idle completed
  ask 'Now send a bad request'; settled 'API Error: 400'; checkpoint failed idle failed
  quit
}

scenario_deny_with_comment() { # the turn goes on
  start claude
  ask 'Add a licence to the project'; dialog 'want to create'
  key Down; key Down; key Tab; type_line 'not yet'; settled 'no licence|Happy to help'; checkpoint answered idle completed
  quit
}

scenario_dismissed_question() {
  start claude
  ask 'Help me pick a database'; dialog 'Which database'; checkpoint asked waiting question
  key Escape; sleep 2; checkpoint esc idle interrupted
  quit
}

scenario_parallel() { # one reply, three calls: the dialogs come one at a time
  start claude
  ask 'Do three things at once'; dialog 'want to create'; checkpoint first waiting permission
  key Enter; dialog 'want to proceed'; checkpoint second waiting permission
  report second-request 1 "$(perch status --json | jq -r '.sessions[].asks' | grep -c slow-build)"
  key Enter; wait_screen 'esc to interrupt'; checkpoint running working
  release; dialog 'Which database'; checkpoint third waiting question
  key Enter; settled 'All three are done'; checkpoint done idle completed
  quit
}

scenario_queued() { # prompts typed during a tool and during a reply
  start claude
  ask 'Run the test suite'; wait_screen 'slow-test'; ask 'Then say hello'; checkpoint queued working
  release; settled 'All tests pass|Happy to help'; checkpoint done idle completed
  ask 'Write a long essay'; wait_screen 'Once upon a time'; ask 'Ponder it'
  release; wait_screen 'The end'; sleep 1; checkpoint next-turn working
  release; settled Pondered; checkpoint both-done idle completed
  quit
}

scenario_background_command() { # its end starts a turn that nobody asked for
  start claude
  ask 'Watch the tests in the background'; settled 'They are running'; checkpoint left-running idle completed
  release; settled 'background work has finished'; checkpoint noticed idle completed
  quit
}

scenario_menu_during_turn() {
  start claude
  ask 'Run the test suite'; wait_screen 'slow-test'
  type_line /model; dialog 'Select model'; checkpoint menu-open working
  key Escape; release; settled 'All tests pass'; checkpoint done idle completed
  quit
}

scenario_stop_hook() { # a Stop hook objects once, and the model goes back to work
  echo '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"mkdir .objected || exit 0; echo Try harder >&2; exit 2"}]}]}}' >"$CWD/hooks.json"
  start claude --settings hooks.json
  ask 'Answer twice'; wait_screen 'Try harder'; sleep 1; checkpoint sent-back working
  key Escape; settled .; checkpoint esc idle interrupted
  key C-u; quit
}

scenario_shell_command() { # `!command`, stopped with Esc and then run to its end
  start claude
  type_line '!slow-test'; sleep 2; checkpoint running working
  key Escape; sleep 2; checkpoint esc idle
  key C-u; key BSpace; type_line '!slow-test'; release; settled 'Happy to help'; checkpoint done idle completed
  quit
}

scenario_custom_command() {
  mkdir -p "$CWD/.claude/commands"; echo 'Help me pick a database for $ARGUMENTS' >"$CWD/.claude/commands/pick.md"
  start claude
  ask '/pick the shop'; dialog 'Which database'; checkpoint asked waiting question
  key Enter; settled 'Going with your choice'; checkpoint answered idle completed
  quit
}

scenario_subagent_and_question() { # the parent asks while its subagent has a call open, and the other way round
  start claude
  ask 'Delegate the slow tests'; wait_screen 'They are delegated'; sleep 2; checkpoint delegated working
  ask 'Help me pick a database'; dialog 'Which database'; checkpoint asked waiting question
  key Enter; wait_screen 'Going with your choice'; checkpoint answered working
  release; dialog 'want to proceed'; checkpoint subagent-asked waiting permission
  key Enter; release; settled 'background work has finished'; checkpoint done idle completed
  quit
}

scenario_rejected_plan() {
  start claude --permission-mode plan
  ask 'Plan the cache layer'; dialog 'like to proceed'; checkpoint asked waiting plan
  key Escape; sleep 2; checkpoint esc idle interrupted
  quit
}
