# shellcheck shell=bash
# What every drive/<client>.sh shares. The script sets CLIENT, defines one scenario_<name>
# function per scenario, and ends with `run_scenarios name...`.
set -uo pipefail
: "${CLIENTS:?a drive changes its home folder, so it runs only inside isolate}"
OUT=$HOME/.lab-out
mkdir -p "$OUT" ~/bin
ln -sf "$NODE" ~/bin/node
ln -sf "$PERCH" ~/bin/perch
export PATH=$HOME/bin:$PATH
if [[ -n ${MACOS:-} ]]; then
  export MACOS_STAND_INS=$OUT/macos NODE_OPTIONS="--require $OUT/macos/preload.cjs"
  "$LAB/../platforms/support/macos/install" "$MACOS_STAND_INS"
  # The drives name the data folder as it is on Linux.
  export PERCH_HOME=$HOME/.local/share/perch
fi

# start_model FILE PORT: a scripted model server on loopback.
start_model() {
  node "$LAB/models/$1" "$2" >>"$OUT/model.log" 2>&1 &
  for _ in $(seq 300); do (: <"/dev/tcp/127.0.0.1/$2") 2>/dev/null && return; sleep 0.1; done
  echo "model server $1 did not start" >&2; exit 1
}

# new_repo NAME: a small git repository, which becomes $CWD.
new_repo() {
  CWD=$HOME/code/$1
  mkdir -p "$CWD/src" && echo "# $1" >"$CWD/README.md" && echo 'export const n = 1' >"$CWD/src/app.ts"
  git -C "$CWD" init -qb main && git -C "$CWD" add -A
  git -C "$CWD" -c user.name=dev -c user.email=dev@example.com commit -qm init
}

# These act on the scenario's terminal. Set TERMINAL to a name to open and use another.
terminal() { echo "$SCENARIO${TERMINAL:+-$TERMINAL}"; }
term_start() { tmux new-session -d -s "$(terminal)" -x 160 -y 50 -c "$CWD" && type_line "$*"; }
term_stop() { tmux set -s exit-empty off \; kill-session -t "=$(terminal)" 2>/dev/null || true; }
screen() { tmux capture-pane -p -t "=$(terminal):"; }
key() { tmux send-keys -t "=$(terminal):" "$@"; }
type_line() { key -l -- "$1"; sleep 0.7; key Enter; }

# wait_screen REGEX [SECONDS]: fails the scenario when the terminal never shows it.
wait_screen() {
  for _ in $(seq $((${2:-60} * 5))); do screen | grep -qE -- "$1" && return; sleep 0.2; done
  { echo "$CLIENT/$SCENARIO: never saw /$1/"; screen; } >&2; exit 1
}

# checkpoint STEP STATE [DETAIL]: what a person sees in the terminal now, which perch must report.
# STATE and DETAIL: working | waiting permission|question|plan | idle [completed|interrupted|failed] | ended
#   SESSION=id     the session meant; without it, the folder must have just one open
#   LIMIT=reason   the client leaves no sign of this state: a wrong answer passes if it is marked unsure
#   PROGRAMS=n     with MACOS, how many programs perch may start, if not three
checkpoint() {
  sleep 1
  if [[ -n ${HOOKS:-} ]] && screen 2>/dev/null | grep -iE 'hook (error|failed|blocked|timed out)|blocked by hook'; then
    echo MISS | tee -a "$OUT/results" | sed "s|$|  $SCENARIO/$1: the client complains of a hook|"
  fi
  SESSION=${SESSION:-} LIMIT=${LIMIT:-} node "$LAB/probe.mjs" "$CLIENT" "$SCENARIO/$1" "$CWD" "$2" "${3:-}" ||
    screen 2>/dev/null | grep . | tail -n 15 | sed 's/^/      | /'
  return 0
}

# report STEP EXPECTED GOT
report() {
  local result=MISS
  [[ $2 != "$3" ]] || result=ok
  echo $result >>"$OUT/results"
  printf '%-5s %-28s %s\n' $result "$SCENARIO/$1" "$3$([[ $result == ok ]] || echo "   expected: $2")"
}

# contained COMMAND...: with a process list of its own, as in a container that shares the home folder.
cat >~/bin/contained <<'SH' && chmod +x ~/bin/contained
#!/bin/sh
exec unshare --pid --fork --mount-proc --kill-child bash -c '"$@"; exit $?' contained "$@"
SH
# contained_checks: for an idle client that was started with `contained`. perch looks from outside, and from
# another container, and then the client is killed.
contained_checks() {
  local data
  here='map(select(.cwd == $cwd))'
  offered() { "$@" perch restore --json | jq --arg cwd "$CWD" "$here | length"; }
  checkpoint from-outside idle completed
  report not-offered 0 "$(offered env)"
  sleep 5
  for data in "$HOME/beside" "$HOME/.local/share/perch"; do
    report "beside-${data##*/}" '[null]' "$(PERCH_HOME=$data contained perch status --json | jq -c --arg cwd "$CWD" ".sessions | $here | map(.pid)")"
    report "beside-${data##*/}-not-offered" 0 "$(PERCH_HOME=$data offered contained)"
  done
  checkpoint still-open idle completed
  kill -9 "$(pgrep -x unshare -P "$(tmux display -p -t "=$(terminal):" '#{pane_pid}')")"
  sleep 1; checkpoint killed ended
}

# A broken spool is in a data folder of its own, which the probe neither mends nor empties.
install_hooks() {
  local data=$HOME/hook-data
  if [[ $HOOKS == 1 ]]; then data=$HOME/.local/share/perch; fi
  SPOOL=$data/spool
  PERCH_HOME=$data perch hooks install "$CLIENT" || return
  case $HOOKS in
    1) touch "$OUT/hooks-installed" ;;
    removed) rm -r "$data" ;;
    unwritable) mount -t tmpfs -o ro tmpfs "$SPOOL" ;;
    full) (cd "$SPOOL" && printf '%s\n' {0..250}-{0..79}.json | xargs touch) ;;
    disk-full) mount -t tmpfs -o size=4k tmpfs "$SPOOL" && head -c 4096 /dev/zero >"$SPOOL/.filler" ;;
    *) echo "HOOKS is 1, removed, unwritable, full or disk-full" >&2; return 1 ;;
  esac
}

hooks_were_taken() {
  [[ $SPOOL -nt $OUT/hooks-installed ]] || { echo "no hook ran" >&2; return 1; }
  ! grep -H . "$SPOOL"-rejected/*.why 2>/dev/null
}

run_scenarios() {
  local failed=0
  [[ -z $SETUP ]] || bash -c "$SETUP" || exit 1
  [[ -z ${HOOKS:-} ]] || install_hooks || exit 1
  for SCENARIO in ${SCENARIOS:-$*}; do
    declare -F "scenario_$SCENARIO" >/dev/null || { echo "no scenario $SCENARIO; there are: $*" >&2; exit 2; }
    (new_repo "$SCENARIO" && "scenario_$SCENARIO") || { failed=1; echo BROKE | tee -a "$OUT/results" | sed "s/$/ $SCENARIO/"; }
    for name in $(tmux list-sessions -F '#S' 2>/dev/null); do SCENARIO=$name term_stop; done
  done
  [[ ${HOOKS:-} != 1 ]] || hooks_were_taken || failed=1
  return $failed
}
