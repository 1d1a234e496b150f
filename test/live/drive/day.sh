#!/usr/bin/env bash
# needs: claude codex
# A day of ten sessions in five worktrees of two repositories: approvals, failures, merges and a restart.
SCENARIOS=' ' SETUP= HOOKS= source "$LAB/drive/claude.sh"
eval "claude_$(declare -f trust)"
SCENARIOS=' ' SETUP= HOOKS= source "$LAB/drive/codex.sh"
READY='shift\+tab to cycle|\? for shortcuts|mode on|edits on|(default|medium) · '
git config --global user.name dev && git config --global user.email dev@example.com

# task PROMPT STEPS: what the model does for that prompt, as a jq array. See ../models/tasks.mjs.
task() { jq -nc --arg prompt "$1" "{\$prompt, steps: $2}" >>"$OUT/tasks.jsonl"; }
# agent NAME FOLDER COMMAND...: opens a client in a terminal of that name.
agent() {
  TERMINAL=$1 CWD=$HOME/code/$2
  claude_trust && trust && term_start "${@:3}"
  wait_screen "$READY" 180; sleep 2
}
# give NAME PROMPT STEPS REGEX: types the prompt, and waits until the screen shows REGEX.
give() {
  TERMINAL=$1
  task "$2" "$3"
  key -l "$2"; wait_screen "$2"; sleep 1; key Enter
  wait_screen "$4" 120
}
# becomes STEP EXPECTED COMMAND...: what the command prints comes to be this.
becomes() {
  local got
  for _ in $(seq 20); do got=$("${@:3}" 2>&1); [[ $got == "$2" ]] && break; sleep 0.5; done
  report "$1" "$2" "$got"
}
status() { perch status --json | jq -c "def row(\$text): .sessions[] | select(.firstPrompt // \"\" | test(\$text)); $1"; }
number() { status "row(\"$1\").number"; }
board() {
  node -e 'fetch(process.argv[1]).then((r) => r.text()).then(console.log)' "${BOARD/\/\?//model?}" |
    jq -c "def node(\$id): .plan[] | select(.id == \$id); $1"
}
jumped() { perch jump "$@" | grep -oP '(?<=tmux pane day-)[a-z-]+'; }

set_up() {
  new_repo shop
  mkdir -p "$CWD"/src/{auth,cart,build}
  echo 'export const users = []' >"$CWD/src/auth/users.ts"
  echo 'export const total = 0' >"$CWD/src/cart/total.ts"
  echo 'export const pack = 0' >"$CWD/src/build/pack.js"
  cat >"$CWD/PLAN.md" <<'PLAN'
## App {#app}
files: [src/app.ts]
- [x] Export a constant {#constant}
## Accounts {#auth}
files: [src/auth]
- [ ] Sign in {#sign-in}
## Cart {#cart}
files: [src/cart]
- [x] Add up {#total}
## Packing {#packing}
files: [src/build]
- [ ] Pack {#pack}
PLAN
  git -C "$CWD" add -A && git -C "$CWD" commit -qm 'Lay out the shop'
  for branch in sign-in coupons packing; do git -C "$CWD" worktree add -qb $branch "$CWD-$branch"; done
  new_repo api
  for branch in limits paging; do git -C "$CWD" worktree add -qb $branch "$CWD-$branch"; done
  mkdir ~/code/notes && CWD=$HOME/code/notes claude_trust
  BOARD=$(perch start --no-desktop ~/code/shop | grep -o 'http.*')
  API_BOARD=$(perch board ~/code/api | grep -o 'http.*')
}

morning() {
  local edits='--permission-mode acceptEdits'
  agent sign-in shop-sign-in claude "$edits" --model sonnet --add-dir ~/code/notes
  give sign-in 'Add the login form' '[{write: "src/auth/form.ts", text: "export const form = 1\n"},
    {edit: "src/app.ts", from: "export const n = 1", to: "export const n = 2"},
    {edit: "PLAN.md", from: "- [ ] Sign in {#sign-in}", to: "- [x] Sign in {#sign-in}"}, {say: "The form is in place."}]' 'is in place'
  agent coupons shop-coupons codex
  give coupons 'Take vouchers at the till' '[{edit: "src/app.ts", from: "export const n = 1", to: "export const n = 3"},
    {say: "Vouchers work."}]' 'Vouchers work'
  agent packing shop-packing claude "$edits"
  give packing 'Bundle the assets' '[{edit: "PLAN.md", from: "- [ ] Pack {#pack}", to: "- [~] Pack {#pack}"},
    {edit: "src/build/pack.js", from: "pack = 0", to: "pack = 1"},
    {edit: "PLAN.md", from: "- [~] Pack {#pack}", to: "- [x] Pack {#pack}"}, {run: "slow-build"}, {say: "Bundled."}]' 'want to proceed'
  agent limits api-limits codex
  give limits 'Ship the throttle' '[{run: "echo shipped", needsApproval: true}, {say: "It is out."}]' 'May I run this'
  agent paging api-paging claude --dangerously-skip-permissions
  give paging 'Split the long lists' '[{fail: 400}]' 'Scripted failure'
  agent api api codex
  give api 'Upgrade the server' '[{fail: 400}]' 'Scripted failure'
  agent shop shop claude
  give shop 'Run every spec' '[{run: "slow-test"}, {say: "They pass."}]' 'slow-test'
  agent cart shop codex
  give cart 'Describe the basket' '[{say: "It adds up prices."}]' 'adds up prices'
  agent tour api claude
  give tour 'Describe the routes' '[{say: "There is one route."}]' 'one route'
  agent second shop-sign-in codex
  give second 'Look over the new code' '[{say: "Nothing to change."}]' 'Nothing to change'
}

attention() {
  becomes counts '[1,2,7,2]' status '[.counts[]] | [map(.working), map(.waiting), map(.done), map(.failed)] | map(add)'
  becomes numbers '[1,2,3,4,5,6,7,8,9,10]' status '[.sessions[].number] | sort'
  becomes rows '[["sign-in","The form is in place."],["coupons","Vouchers work."],["main","Bash: slow-test"]]' \
    status '[row("login"), row("vouchers"), row("spec") | [.currentBranch, .doing]]'
  becomes merge-risk '[["mergeRisk"],["mergeRisk"]]' status '[row("login"), row("vouchers") | [.concerns[].kind]]'
  perch status
  report by-branch 'Take vouchers at the till' "$(perch show coupons --json | jq -r .firstPrompt)"
  report by-words 'Add the login form' "$(perch show login form --json | jq -r .firstPrompt)"
  report by-number 'Ship the throttle' "$(perch show "$(number throttle)" --json | jq -r .firstPrompt)"
  report by-file '["sign-in"]' "$(perch find --json --file ~/code/shop/src/auth/form.ts | jq -c 'map(.branch)')"

  report jump-goes-round 'packing limits paging api' "$(for _ in 1 2 3 4; do jumped; done | xargs)"
  perch dismiss --all && perch snooze packing
  report jump-passes-a-snooze 'limits limits' "$(for _ in 1 2; do jumped; done | xargs)"
  TERMINAL=limits; key Enter; wait_screen 'It is out'
  becomes approved '["idle",true,"It is out."]' status 'row("throttle") | [.state, .unseen, .doing]'

  # A person's terminal: a tmux client, inside a second server.
  env -u TMUX tmux -L person new-session -d -x 160 -y 50 "env -u TMUX tmux -L default attach -t =day-cart"
  sleep 5; report done-while-elsewhere true "$(status 'row("throttle").unseen')"
  tmux -L person send-keys C-b : && tmux -L person send-keys 'switch-client -t =day-limits' Enter
  becomes seen-on-a-visit false status 'row("throttle").unseen'
  tmux -L person kill-server

  release; TERMINAL=shop; wait_screen 'They pass'
  TERMINAL=packing; key Enter; release; wait_screen 'Bundled'
  becomes news-ends-a-snooze '[true,null]' status 'row("assets") | [.unseen, .snoozedUntil]'
}

merges() {
  becomes one-map '6' board '.runs | length'
  for branch in sign-in packing; do
    git -C ~/code/shop-$branch add -A && git -C ~/code/shop-$branch commit -qm "Finish $branch"
    git -C ~/code/shop merge -q --no-edit $branch
  done
  becomes merged-ticks '["seen","seen"]' board '[node("sign-in", "pack").evidence]'
  git -C ~/code/shop checkout -q HEAD~2 && sleep 2 && git -C ~/code/shop checkout -q main && sleep 2
  becomes git-is-no-work '[null,null,null]' board '[node("auth", "cart", "packing").overlay]'
}

restart() {
  local numbers
  numbers=$(status '[.sessions[] | [.id, .number]] | sort')
  perch stop && tmux kill-server && sleep 4 && tmux start-server \; set -g exit-empty off
  perch start --no-desktop ~/code/shop >/dev/null
  BOARD=$API_BOARD becomes second-repository-stays '"array"' board '.runs | type'
  report offered 10 "$(perch restore --json | jq length)"
  report options-come-back 1 "$(perch restore --print | grep -c -- '--add-dir.*notes')"
  report checks-stay-on 0 "$(perch restore --print 2>/dev/null | grep -v '^#' | grep -cE 'dangerously|bypass')"
  TERMINAL=again CWD=$HOME; term_start perch restore --all
  for _ in $(seq 120); do [[ $(status '.sessions | length') == 10 ]] && break; sleep 2; done
  becomes same-numbers true status "([.sessions[] | [.id, .number]] | sort) == $numbers"
  perch status
  perch stop
}

scenario_day() {
  export IS_SANDBOX=1 # Claude Code lets root skip permissions only with this.
  tmux set-environment -g IS_SANDBOX 1
  merge ~/.claude/settings.json '.skipDangerousModePermissionPrompt = true'
  set_up; morning; attention; merges; restart
}

run_scenarios day
