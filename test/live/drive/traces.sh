#!/usr/bin/env bash
# needs: claude codex opencode pi copilot gemini qwen
# Compares the whole home folder before and after each command that only looks, with every client installed and used.
CLIENT=looking
source "$LAB/lib.sh"
source "$LAB/headless.sh"
export PERCH_HOME=/tmp/perch-data

# A folder's time shows a file that came and went.
snapshot() { find ~ -path "$OUT" -prune -o -printf '%p %y %m %s %T@\n' -type f -exec md5sum {} + | sort; }
# untouched WORDS...: perch, run with these words, changes nothing but the paths that EXCEPT matches.
untouched() {
  local before; before=$(snapshot)
  "${RUN:-perch}" "$@" >"$OUT/perch.log" 2>&1 </dev/null
  report "$*" '' "$(diff <(echo "$before") <(snapshot) | grep -oE "$HOME[^ ]*" | grep -vE "${EXCEPT:-^$}" | sort -u | head -n 8 | xargs)"
}
for_a_while() { perch start && sleep 5 && perch status && perch stop; }

scenario_home() {
  cd "$CWD" || exit 1
  for client in $ALL; do ask_once "$client"; done
  sleep 3
  for words in index status 'find hello' 'show --full 1' 'resume 1 --print' restore doctor 'hooks status' selftest; do
    # shellcheck disable=SC2086
    untouched $words
  done
  RUN=for_a_while untouched daemon
  report clients "$(xargs -n 1 <<<"$ALL" | sort | xargs)" "$(perch find --all --json | jq -r '[.[].client] | unique | join(" ")')"
  EXCEPT="^$CWD" untouched init
  EXCEPT='/(\.(claude|codex|gemini|qwen|copilot)|agent|opencode)(/(settings|hooks)\.json)?$|/(hooks|plugins|extensions)(/perch\.\w+)?$' untouched hooks install
  untouched hooks status
  untouched doctor
}

run_scenarios home
