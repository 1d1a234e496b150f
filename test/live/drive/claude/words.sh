# shellcheck shell=bash
# The current client: which words were typed, and which were not.

scenario_words_in_dialogs() { # with a refusal, and with an approval
  start claude
  ask 'Add a licence to the project'; dialog 'want to create'
  key Down; key Down; key Tab; type_line 'use the kumquat wording'; settled 'no licence'
  ask 'Start a notes file'; dialog 'want to create'
  key Tab; type_line 'and mention the persimmon'; settled 'Happy to help'; checkpoint done idle completed
  prompts typed 'Add a licence to the project' 'use the kumquat wording' 'Start a notes file' 'and mention the persimmon'
}

scenario_words_in_answers() { # a picked option, and a typed one
  start claude
  ask 'Help me pick a database'; dialog 'Which database'; key Enter; settled 'Going with your choice'
  ask 'Pick another database'; dialog 'enter to select'; key Down; key Down; type_line 'the quince store'; sleep 3
  prompts typed 'Help me pick a database' 'Pick another database' 'the quince store'
}

scenario_words_on_plan() { # /plan with words, and feedback on the plan
  start claude
  ask '/plan the walnut move'; settled 'Happy to help'; checkpoint begun idle completed
  ask 'Plan the cache layer'; dialog 'like to proceed'
  key Down; key Down; type_line 'keep it in the walnut table'; sleep 2; checkpoint sent-back working
  prompts typed '/plan the walnut move' 'Plan the cache layer' 'keep it in the walnut table'
}

scenario_words_on_approved_plan() {
  start claude --permission-mode plan
  ask 'Plan the cache layer'; dialog 'like to proceed'
  key Down; key Down; key -l 'mind the pecan limit'; sleep 1; key BTab; settled 'Happy to help'
  prompts typed 'Plan the cache layer' 'mind the pecan limit'
}

scenario_plan_in_new_session() { # the approved plan begins a session in which nothing was typed
  start claude --permission-mode plan --settings "'{\"showClearContextOnPlanAccept\":true}'"
  ask 'Plan the cache layer'; dialog 'clear context'; key Enter; settled Implemented
  checkpoint done idle completed; listed both 2
  ask 'Say hello'; settled 'Happy to help'; prompts typed 'Say hello'
}

scenario_words_in_queue() { # joined to a turn, begun as the next one, and taken back
  start claude
  ask 'Run the test suite'; wait_screen 'slow-test'; ask 'Then say hello'; ask 'And say goodbye'
  release; settled 'All tests pass|Happy to help'
  ask 'Write a long essay'; wait_screen 'Once upon a time'; ask 'Greet the team'; ask '/plan the gooseberry move'
  release; sleep 4; settled .
  prompts typed 'Run the test suite' 'Then say hello' 'And say goodbye' 'Write a long essay' 'Greet the team' '/plan the gooseberry move'
}

scenario_words_after_commands() { # those for the model count, and settings do not
  start claude
  ask '/goal say hello to the pecans'; settled 'Happy to help'; ask '/goal clear'; wait_screen 'Goal cleared'
  ask '/btw what is a medlar'; sleep 3; key Escape; sleep 1
  ask '/compact keep the apricot details'; wait_screen Compacting; release; settled Compacted
  ask '/rename Figs'; wait_screen renamed; checkpoint done idle
  prompts typed '/goal say hello to the pecans' '/btw what is a medlar' '/compact keep the apricot details'
}

scenario_words_pasted() { # in the transcript, and in the history once the transcript is gone
  local short long; short=$(printf 'fig %s\n' {1..12}); long=$(printf 'a long line about dates, number %s\n' {1..60})
  start claude
  for text in "$short" "$long"; do
    key -l 'Read '; tmux set-buffer "$text"; tmux paste-buffer -p -t "=$(terminal):"; sleep 1; key Enter; sleep 3
  done
  prompts typed "Read $short" "Read $long"
  quit; rm ~/.claude/projects/*/"$(typed_session)".jsonl
  PERCH_HOME=~/later prompts in-history "Read $short" 'Read [Pasted text #2 +59 lines]'
}

scenario_words_before_rewind() {
  start claude
  ask 'Say hello'; settled 'Happy to help'; ask 'Start on the apricots'; sleep 3
  ask /rewind; dialog Rewind; key Up; key Enter; dialog 'Restore conversation'; key Enter; sleep 2
  key C-u; ask 'Start on the damsons'; sleep 3
  prompts typed 'Say hello' 'Start on the apricots' 'Start on the damsons'
  ask /branch; wait_screen Branched; ask 'Say goodbye'; sleep 3
  prompts branched 'Say hello' 'Start on the damsons' 'Say goodbye'
}

scenario_words_of_hooks() { # what hooks add is no prompt
  jq -n '{SessionStart: "echo Hook greeting", UserPromptSubmit: "grep -q forbidden || { echo Hook context; exit; }; echo No >&2; exit 2",
    Stop: "mkdir .objected || exit 0; echo Try harder >&2; exit 2"}
    | {hooks: map_values([{hooks: [{type: "command", command: .}]}])}' >"$CWD/hooks.json"
  start claude --settings hooks.json
  ask 'Say hello @README.md'; wait_screen 'Try harder'; sleep 3; ask 'Say the forbidden word'; sleep 3
  HOOKS='' checkpoint done idle completed # the complaints on the screen are of these hooks, and not of perch's
  prompts typed 'Say hello @README.md' 'Say the forbidden word'
}

scenario_words_of_schedule() {
  start claude --allowedTools CronCreate
  ask 'Remind me every minute'; settled Scheduled; wait_screen 'queue is empty' 150; checkpoint fired idle completed
  prompts typed 'Remind me every minute'
}

scenario_words_of_teammates() { # the teammate has a pane and a session of its own
  start CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS=1 claude --teammate-mode tmux
  ask 'Form a team'; wait_screen Noted
  prompts typed 'Form a team'; listed both 2
}

scenario_shell_edits() { # with this setting, the client records what a command changed
  start claude --allowedTools Bash --settings "'{\"bashEditDiffEnabled\":true}'"
  ask 'Double it from the shell'; settled Doubled
  report written "$CWD/src/app.ts" "$(perch show "$(typed_session)" --json | jq -r '.filesWritten[]')"
}
