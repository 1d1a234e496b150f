# shellcheck shell=bash
# Versions that write no state. In tmux perch reads their screen; each `hidden_` scenario takes that away.

# On a busy machine these versions can miss the Enter that follows the text.
ask() {
  type_line "$1"
  for _ in $(seq 25); do tail -n 1 ~/.claude/history.jsonl 2>/dev/null | grep -qF -- "$1" && return; sleep 0.2; done
  key Enter
}

scenario_plain() {
  start claude; checkpoint started idle
  ask 'Explain what this repository does'; wait_screen 'esc to interrupt'; sleep 1; checkpoint thinking working
  release; settled 'exports one constant'; checkpoint answered idle completed
  ask 'Say hello to the team'; settled 'Happy to help'; checkpoint second idle completed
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

scenario_interrupt() { # Esc during a reply, before any output, at a dialog and during a tool
  start claude
  ask 'Write a long essay about constants'; wait_screen 'esc to interrupt'; sleep 2; checkpoint streaming working
  key Escape; settled Interrupted; checkpoint esc idle interrupted
  key C-u; ask 'Ponder the meaning of n'; wait_screen 'esc to interrupt'; sleep 1; checkpoint no-output-yet working
  key Escape; settled .; LIMIT=${LAUNCH:+"Esc before any output leaves no record"} checkpoint esc-before-output idle interrupted
  key C-u; ask 'Add a licence to the project'; dialog 'want to create'; checkpoint asked waiting permission
  key Escape; settled '[Rr]ejected write'; checkpoint esc-at-dialog idle interrupted
  ask 'Run the test suite'; wait_screen 'slow-test'; sleep 3; checkpoint running working
  key Escape; settled .; checkpoint esc-in-tool idle interrupted
  quit
}

scenario_subagent() { # the turn waits for the subagent
  start claude
  ask 'Delegate a survey of the code'; wait_screen 'Survey the code'; sleep 1; checkpoint subagent-running working
  release; dialog 'want to create'; checkpoint subagent-asked waiting permission
  key Enter; sleep 1; checkpoint subagent-approved working
  release; settled 'survey is done'; checkpoint done idle completed
  quit
}

scenario_commands() { # a built-in command before the first prompt, then /compact, exit and resume
  start claude
  type_line /cost; wait_screen 'Total cost'; checkpoint command-first idle
  ask 'Say hello before lunch'; settled 'Happy to help'; checkpoint first idle completed
  type_line /compact; wait_screen 'Compacting'; checkpoint compacting working
  release; settled 'Compacted'; checkpoint compacted idle; quit
  local id; id=$(typed_session); again claude --resume "$id"; SESSION=$id checkpoint resumed idle
  ask 'Run the test suite after lunch'; wait_screen 'slow-test'; sleep 1; checkpoint second working
  release; settled 'All tests pass'; checkpoint done idle completed
  quit exited-again
}

scenario_killed() {
  start claude
  ask 'Run the test suite'; wait_screen 'slow-test'; sleep 3; checkpoint running working
  kill -9 "$(client_pid)"; gone; checkpoint killed ended
  release # ends the orphaned tool
}

scenario_question() {
  start claude
  ask 'Help me pick a database'; dialog 'Which database'; checkpoint asked waiting question
  key Escape; sleep 2; checkpoint esc idle interrupted
  ask 'Now send a bad request'; settled 'API Error: 400'; checkpoint failed idle failed
  quit
}

scenario_queued() {
  start claude
  ask 'Run the test suite'; wait_screen 'slow-test'; sleep 2; ask 'Then say hello'; checkpoint queued working
  release; settled 'All tests pass|Happy to help'; checkpoint done idle completed
  prompts typed 'Run the test suite' 'Then say hello'
  quit
}

scenario_words_in_dialogs() { # with a refusal, and as an answer
  start claude
  ask 'Add a licence to the project'; dialog 'want to create'
  key Down; key Down; [[ $OLD_VERSION == 2.0.* ]] || key Tab; type_line 'use the kumquat wording'; settled 'no licence'
  ask 'Help me pick a database'; dialog 'Which database'
  key Down; key Down; type_line 'the quince store'; settled 'Going with your choice'
  prompts typed 'Add a licence to the project' 'use the kumquat wording' 'Help me pick a database' 'the quince store'
  quit
}

scenario_clear() { # the process moves to a new session and does not say so
  start claude
  ask 'Say hello'; settled 'Happy to help'; local id; id=$(typed_session)
  type_line /clear; sleep 2; SESSION=$id checkpoint left ended
  ask 'Run the test suite'; wait_screen 'slow-test'; sleep 2; SESSION=$(typed_session) checkpoint running working
  release; settled 'All tests pass'; checkpoint done idle completed; quit
  again claude --continue; checkpoint continued idle completed
  quit exited-again
}

scenario_two_terminals() {
  start claude; TERMINAL=other; start claude
  ask 'Say hello'; settled 'Happy to help'; local second; second=$(typed_session)
  TERMINAL=; ask 'Add a licence to the project'; dialog 'want to create'; local first; first=$(typed_session)
  SESSION=$first checkpoint first waiting permission
  SESSION=$second checkpoint second idle completed
  TERMINAL=other; type_line /exit; gone; SESSION=$second checkpoint second-closed ended
  SESSION=$first checkpoint first-still waiting permission
}

scenario_hidden_approve() { LAUNCH='env -u TMUX' scenario_approve; }
scenario_hidden_interrupt() { LAUNCH='env -u TMUX' scenario_interrupt; }
scenario_hidden_subagent() { LAUNCH='env -u TMUX' scenario_subagent; }
scenario_hidden_commands() { LAUNCH='env -u TMUX' scenario_commands; }
