# shellcheck shell=bash
# The current client: how sessions begin, change and end.

scenario_commands() { # one process, two sessions
  start claude
  ask 'Say hello to the team'; settled 'Happy to help'
  type_line '/rename Team greeting'; wait_screen 'renamed'; checkpoint renamed idle completed
  type_line '!echo from-the-shell'; sleep 2; settled 'from-the-shell'; checkpoint shell-escape idle
  type_line /compact; wait_screen 'Compacting'; checkpoint compacting working
  release; settled 'Compacted'; checkpoint compacted idle
  ask 'Run the test suite'; release; settled 'All tests pass'; checkpoint after-compact idle completed
  type_line /model; dialog 'Select model'; checkpoint menu-open idle; key Escape; sleep 1
  type_line /clear; sleep 2; checkpoint cleared idle
  ask 'Say goodbye to the team'; settled 'Happy to help'; checkpoint after-clear idle completed
  quit
}

scenario_resume() {
  start claude
  ask 'Say hello before lunch'; settled 'Happy to help'; checkpoint first idle completed; quit
  again claude --resume "$(typed_session)"; checkpoint resumed idle
  ask 'Run the test suite after lunch'; wait_screen 'slow-test'; checkpoint second working
  release; settled 'All tests pass'; checkpoint done idle completed
  term_stop; sleep 3; checkpoint terminal-closed ended
}

scenario_worktree() { # the client's own worktree, under .claude/worktrees; the transcript moves on exit
  start claude --worktree notes --permission-mode acceptEdits; CWD=$CWD/.claude/worktrees/notes
  ask 'Start a notes file'; settled 'Notes written'; checkpoint done idle completed
  type_line /exit; dialog 'Keep worktree'; key Enter; gone; checkpoint exited ended
}

scenario_enter_worktree() { # a session that moves into a worktree and out again, and a subagent that has its own
  task() { jq -nc --arg prompt "$1" "{\$prompt, steps: $2}" >>"$OUT/tasks.jsonl"; }
  where() { sleep 1; report "$1" "$2" "$(perch status --json | jq -c '.sessions[] | [.project, .currentBranch, .worktree != null]')"; }
  task 'Go into a worktree' '[{tool: "EnterWorktree", input: {name: "tax"}}, {say: "I am in."}]'
  task 'Write the rates' '[{write: "src/rates.ts", text: "1"}, {say: "Rates written."}]'
  task 'Come out again' '[{tool: "ExitWorktree", input: {action: "keep"}}, {say: "I am out."}]'
  task 'Other rates' '[{write: "src/rates.ts", text: "2"}, {say: "Mine differ."}]'
  task 'Send a helper' '[{tool: "Agent", input: {description: "Rates", prompt: "Other rates", isolation: "worktree",
    run_in_background: false}}, {say: "It is back."}]'
  start claude --permission-mode acceptEdits --allowedTools EnterWorktree,ExitWorktree,Agent
  ask 'Go into a worktree'; settled 'I am in'; where entered '["enter_worktree","worktree-tax",true]'
  ask 'Write the rates'; settled 'Rates written'; where wrote '["enter_worktree","worktree-tax",true]'
  report found 1 "$(perch find --file "$CWD/src/rates.ts" --json | jq length)"
  report named 1 "$(perch show worktree-tax --json | jq '.filesWritten | length')"
  ask 'Come out again'; settled 'I am out'; where left '["enter_worktree","main",false]'
  ask 'Send a helper'; settled 'It is back|background work has finished'; where helped '["enter_worktree","main",false]'
  report both-written 2 "$(perch show --json "$CWD" | jq '.filesWritten | length')"
}

scenario_cjk() { # in a worktree made with git
  git -C "$CWD" worktree add -qb fix/login "$CWD.login"; CWD=$CWD.login
  start claude --permission-mode acceptEdits
  ask '请修复登录页面的错误，ログイン画面も確認して'; settled '已修复'; checkpoint done idle completed
  quit
}

scenario_killed() { # leaves a stale pid file that still says busy
  start claude
  ask 'Run the test suite'; wait_screen 'slow-test'; sleep 2; checkpoint running working
  kill -9 "$(client_pid)"; gone; checkpoint killed ended
  release # ends the orphaned tool
}

scenario_killed_at_dialog() { # the stale file says waiting, and the resumed process must outrank it
  start claude
  ask 'Add a licence to the project'; dialog 'want to create'
  kill -9 "$(client_pid)"; gone; checkpoint killed ended
  term_stop; start claude --continue; checkpoint continued idle interrupted
  ask 'Say hello'; settled 'Happy to help'; checkpoint done idle completed
  quit
}

scenario_two_terminals() { # two sessions in one folder, then two terminals on one session
  start claude
  ask 'Add a licence to the project'; dialog 'want to create'; local first; first=$(typed_session)
  TERMINAL=other; start claude; ask 'Say hello'; settled 'Happy to help'; local second; second=$(typed_session)
  SESSION=$first checkpoint first waiting permission
  SESSION=$second checkpoint second idle completed
  TERMINAL=third; start claude --resume "$second"; ask 'Ponder the meaning of n'; wait_screen 'esc to interrupt'
  SESSION=$second checkpoint shared working
  term_stop; sleep 2; SESSION=$second checkpoint one-closed idle
}

scenario_fork() {
  start claude
  ask 'Say hello'; settled 'Happy to help'; local id; id=$(typed_session); quit
  again claude --resume "$id" --fork-session; checkpoint forked idle
  ask 'Run the test suite'; wait_screen 'slow-test'; checkpoint running working
  SESSION=$id checkpoint original ended
  release; settled 'All tests pass'; checkpoint done idle completed
  quit exited-again
}

scenario_switch() { # /resume inside a running client
  start claude
  ask 'Now send a bad request'; settled 'API Error: 400'; local id; id=$(typed_session); quit
  again claude; type_line "/resume $id"; wait_screen 'API Error: 400'; SESSION=$id checkpoint switched idle failed
  quit exited-again
}

scenario_headless() {
  rm -f "$OUT/release"; trust; term_start "claude -p 'Run the test suite'"
  for _ in $(seq 150); do pgrep -x slow-test >/dev/null && break; sleep 0.2; done; checkpoint running working
  release; wait_screen 'All tests pass'; gone; checkpoint exited ended
}

scenario_odd_folder() { # a name too long for the project's folder, with spaces and accents
  local odd; odd="$CWD/it's café $(printf 'long%.0s' {1..55})"; mkdir "$odd"; trust; CWD=$odd
  start claude
  ask 'Help me pick a database'; dialog 'Which database'; checkpoint asked waiting question
  key Enter; settled 'Going with your choice'; checkpoint answered idle completed
  quit
}

scenario_other_config_folder() {
  export CLAUDE_CONFIG_DIR=$HOME/work-claude
  mkdir -p "$CLAUDE_CONFIG_DIR"; trust; cp ~/.claude.json ~/.claude/settings.json "$CLAUDE_CONFIG_DIR"
  start "CLAUDE_CONFIG_DIR=$CLAUDE_CONFIG_DIR" claude
  ask 'Help me pick a database'; dialog 'Which database'; checkpoint asked waiting question
  key Escape; sleep 1; quit
}

scenario_resumed_elsewhere() { # the transcript stays filed under the first folder
  start claude
  ask 'Say hello'; settled 'Happy to help'; local id first=$CWD; id=$(typed_session); quit
  term_stop; new_repo elsewhere; start claude --resume "$id"; CWD=$first
  ask 'Help me pick a database'; dialog 'Which database'; checkpoint asked waiting question
  key Escape; sleep 1; quit exited-again
}

scenario_background_session() { # no terminal shows it until one attaches
  rm -f "$OUT/release"; trust; term_start "claude --bg 'Help me pick a database'"; wait_screen 'claude attach'
  local job; job=$(screen | sed -n 's/.*claude attach \(\w*\).*/\1/p')
  for _ in $(seq 300); do grep -qs '"waiting"' ~/.claude/sessions/*.json && break; sleep 0.2; done
  checkpoint asked waiting question
  type_line "claude attach $job"; dialog 'Which database'; key Enter; settled 'Going with your choice'
  checkpoint attached idle completed
  term_stop; sleep 3; checkpoint detached ended
  claude stop "$job" >/dev/null
}

scenario_agents_view() { # the left arrow hands the session to a background job, under a new id
  start claude
  ask 'Say hello'; settled 'Happy to help'; local id; id=$(typed_session)
  key Left; sleep 8; checkpoint listed idle completed
  key Enter; ready; ask 'Help me pick a database'; dialog 'Which database'; checkpoint asked waiting question
  SESSION=$id checkpoint handed-over ended; listed once 1
  key Enter; settled 'Going with your choice'; checkpoint answered idle completed
  term_stop; sleep 3; checkpoint terminal-closed ended
  claude stop "$(typed_session | cut -c1-8)" >/dev/null
}

scenario_mcp() { # the client calls each tool of `perch mcp`
  start claude
  ask 'Write a notes file'; dialog 'Do you want to'; key Enter; settled 'Notes written'; quit
  claude mcp add --scope user perch -- perch mcp >/dev/null
  again claude --allowedTools mcp__perch
  sleep 3 # the server starts after the input box is up
  local earlier
  earlier=$(perch find notes file --project . --json | jq -r '.[0].id')
  ask "Recall session $earlier"; settled 'Recalled'; checkpoint answered idle completed
  replies=$(jq -r 'select(.type == "user") | .message.content[]? | select(.type == "tool_result") | .content[]?.text' \
    ~/.claude/projects/*/"$(typed_session)".jsonl)
  for sign in '"snippet":"Write a notes file' '^Notes written' '"state":"working".*"asks"' '"files":\[".*/NOTES.md'; do
    grep -qE "$sign" <<<"$replies" || { echo "no reply has /$sign/: $replies" >&2; exit 1; }
  done
  quit
}
scenario_container() {
  start contained claude; ask 'say hello'; settled 'Happy to help'
  contained_checks; report offered 1 "$(offered env)"
}
