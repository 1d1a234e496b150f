# shellcheck shell=bash
# Claude Code, its settings and the scripted model, for the drives of its terminal and of its panel.
export OLD_VERSION=${1:-} ANTHROPIC_BASE_URL=http://127.0.0.1:8101 ANTHROPIC_API_KEY=dummy-key DISABLE_AUTOUPDATER=1

# merge FILE JQ_ARGS...: edits a JSON file in place, creating it if need be.
merge() { [[ -s $1 ]] || echo '{}' >"$1"; jq "${@:2}" "$1" >"$1.new" && mv "$1.new" "$1"; }

mkdir -p ~/.claude
echo 'set -g default-command "bash --noprofile --norc"' >~/.tmux.conf # a login shell would reset PATH
# Both run until `release`; slow-test is allowed beforehand, slow-build needs permission.
printf '#!/bin/sh\nuntil rm "%s/release" 2>/dev/null; do sleep 0.2; done\necho ok\n' "$OUT" | tee ~/bin/slow-test >~/bin/slow-build
chmod +x ~/bin/slow-{test,build}
merge ~/.claude/settings.json '.permissions.allow = ["Bash(slow-test)"]'
merge ~/.claude.json '. + {hasCompletedOnboarding: true, theme: "dark", customApiKeyResponses: {approved: ["dummy-key"], rejected: []}}'
start_model anthropic.mjs 8101

# The later versions are a program for each system, and the earlier ones a script.
installed=$CLIENTS/claude${OLD_VERSION:+-$OLD_VERSION}/node_modules
if program=$(compgen -G "$installed/@anthropic-ai/claude-code-linux-*/claude"); then
  merge ~/.claude/settings.json '.permissions.disableAutoMode = "disable"'
fi
ln -sf "${program:-$installed/.bin/claude}" ~/bin/claude

# release: lets the held reply or the slow command go on.
release() {
  touch "$OUT/release"
  for _ in $(seq 600); do [[ -e $OUT/release ]] || return 0; sleep 0.1; done
  echo "$SCENARIO: nothing to release" >&2; exit 1
}
