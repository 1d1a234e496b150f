#!/usr/bin/env bash
# needs: claude codex opencode pi copilot gemini qwen
# Shows that after `perch init` each client still sends the model every rule that it sent before.
# Each file holds a word of its own, and ../models/recorder.mjs prints the requests.
CLIENT=init
source "$LAB/lib.sh"
source "$LAB/headless.sh"

# rule FILE...: each holds RULE_ and its own name.
rule() { for file; do mkdir -p "$CWD/$(dirname "$file")" && echo "Obey RULE_${file//[^A-Za-z]/_} here." >>"$CWD/$file"; done; }
# sent CLIENT: the rules in its requests, and NOTE if the note is there.
sent() {
  : >"$OUT/model.log"
  (cd "$CWD/${FROM:-}" && ask_once "$1")
  grep -qF 'say hello' "$OUT/model.log" || { echo "$SCENARIO: $1 sent nothing: $(tail -n 5 "$OUT/client.log")" >&2; return 1; }
  sed 's/## Keeping PLAN.md/ NOTE /g' "$OUT/model.log" | { grep -oE 'RULE_\w+| NOTE ' || true; } | tr -d ' ' | sort -u | xargs
}
snapshot() { (cd "$CWD" && find . -path ./.git -prune -o -printf '%p %y %l\n' -type f -exec md5sum {} + | sort; cat "$(git rev-parse --git-path info/exclude)"); }
# compare CLIENT...: these cannot safely be given the note. FROM is the folder in which the clients start, and
# HARM runs between the first requests and `perch init`.
compare() {
  local -A before
  local client after note files
  for client in $ALL; do before[$client]=$(sent "$client") || exit 1; done
  files=$(snapshot)
  ${HARM:-}
  perch init "$CWD" 2>&1 | grep -E '^(created|updated|removed|perch:)' | sed "s|$CWD/||; s/^/      /"
  for client in $ALL; do
    after=$(sent "$client") || exit 1
    [[ " $* " == *" $client "* ]] && note= || note=NOTE
    report "$client" "$(xargs <<<"$note ${before[$client]}")" "$after"
  done
  perch init --undo "$CWD" >/dev/null
  report undo same "$([[ $(snapshot) == "$files" ]] && echo same || diff <(echo "$files") <(snapshot))"
}

scenario_bare() { compare; }
scenario_agents() { rule AGENTS.md; compare; }
scenario_claude() { rule CLAUDE.md; compare codex; }
scenario_both() { rule AGENTS.md CLAUDE.md GEMINI.md QWEN.md .github/copilot-instructions.md; compare; }
scenario_import() { rule AGENTS.md; echo @AGENTS.md >"$CWD/CLAUDE.md"; compare; }
scenario_link() { rule AGENTS.md; ln -s AGENTS.md "$CWD/CLAUDE.md"; compare; }
scenario_inner() { rule .claude/CLAUDE.md AGENTS.override.md; compare; }
scenario_inner_agents() { rule .claude/AGENTS.md; compare; }
scenario_context() { rule CONTEXT.md; compare codex pi; }
scenario_empty() { rule AGENTS.md; : >"$CWD/CLAUDE.md"; : >"$CWD/AGENTS.override.md"; compare codex pi; }
scenario_above() { rule AGENTS.md; CWD=$CWD/src compare; }
scenario_below() { rule src/CLAUDE.md; FROM=src compare codex; }
scenario_below_agents() { rule src/AGENTS.md; FROM=src compare; }
# Codex reads 32 KiB in all, and the folder's own file comes last.
scenario_full() {
  rule AGENTS.md; yes 'Keep it simple.' | head -c 32000 >>"$CWD/AGENTS.md"; rule src/AGENTS.md
  FROM=src compare codex opencode pi
}
# As perch 0.1.0 left it: a CLAUDE.md with only the note, beside the project's AGENTS.md.
note_alone() { mkdir ~/bare && perch init ~/bare >/dev/null && cp ~/bare/AGENTS.md "$CWD/CLAUDE.md"; }
scenario_repair() { rule AGENTS.md; HARM=note_alone compare; }
# Rules that are written after `init` are read too.
scenario_later() {
  perch init "$CWD" >/dev/null
  rule AGENTS.md src/AGENTS.md
  report claude 'NOTE RULE_AGENTS_md RULE_src_AGENTS_md' "$(FROM=src sent claude)"
}

run_scenarios agents claude bare later repair both import link inner inner_agents context empty above below below_agents full
