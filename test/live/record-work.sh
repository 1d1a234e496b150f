#!/usr/bin/env bash
# Records failing, refused and background commands, edits, a commit and a failed turn in five real clients, with no
# terminal. They must be installed in $CLIENTS_DIR. From the checkout:
#   KEEP=$PWD test/live/isolate /tmp/work bash $PWD/test/live/record-work.sh
#   node scripts/pack-recording.mjs /tmp/work/.lab-out/work && mv test/recordings/{,several/}work.json.br
LAB=$(dirname "$0") NODE=${CLIENTS:-}/node24/bin/node PERCH=$(dirname "$0")/../../dist/cli.js
source "$LAB/lib.sh"
URL=http://127.0.0.1:4010
PATH=$CLIENTS/opencode/node_modules/opencode-linux-x64/bin:$PATH
for name in copilot pi gemini qwen; do PATH=$PATH:$CLIENTS/$name/node_modules/.bin; done
export COPILOT_OFFLINE=true COPILOT_PROVIDER_API_KEY=dummy COPILOT_PROVIDER_BASE_URL=$URL/v1 PI_OFFLINE=1
export OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1
export GEMINI_API_KEY=dummy GOOGLE_GEMINI_BASE_URL=$URL GEMINI_CLI_TRUST_WORKSPACE=true
export OPENAI_BASE_URL=$URL/v1 OPENAI_API_KEY=dummy OPENAI_MODEL=scripted

git config --global user.name dev && git config --global user.email dev@example.com
mkdir -p ~/.pi/agent/extensions ~/.config/opencode ~/.gemini/policies ~/.qwen
cat >~/.pi/agent/models.json <<JSON
{ "providers": { "lab": { "baseUrl": "$URL/v1", "api": "openai-completions", "apiKey": "dummy", "models": [{ "id": "scripted" }] } } }
JSON
cp "$CLIENTS"/pi/node_modules/@earendil-works/pi-coding-agent/examples/extensions/permission-gate.ts ~/.pi/agent/extensions
cat >~/.config/opencode/opencode.json <<JSON
{
  "small_model": "lab/scripted",
  "provider": { "lab": { "npm": "@ai-sdk/openai-compatible", "options": { "baseURL": "$URL/v1", "apiKey": "dummy" }, "models": { "scripted": {}, "gpt-5.4": {} } } },
  "permission": { "bash": { "*": "allow", "rm *": "deny" } }
}
JSON
echo '{ "security": { "auth": { "selectedType": "gemini-api-key" } }, "privacy": { "usageStatisticsEnabled": false } }' >~/.gemini/settings.json
printf '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "rm"\ndecision = "deny"\npriority = 999\n' >~/.gemini/policies/deny.toml
cat >~/.qwen/settings.json <<'JSON'
{
  "security": { "auth": { "selectedType": "openai" } },
  "privacy": { "usageStatisticsEnabled": false },
  "permissions": { "deny": ["Bash(rm *)"] },
  "memory": { "enableManagedAutoMemory": false, "enableManagedAutoDream": false }
}
JSON
start_model work.mjs 4010

# ask CLIENT PROMPT [MODEL]: one session, in a fresh repository.
ask() {
  cd ~ && rm -rf ~/code/work && new_repo work && cd "$CWD" || exit 1
  printf 'class Counter {\n  // A counter\n  // that counts\n  // to one\n  count() {\n    return 1\n  }\n  reset() {}\n  stop() {}\n  start() {}\n}\n' >src/app.ts
  local model=${3:-scripted}
  case $1 in
    copilot) timeout 200 copilot --model "$model" --allow-all-tools --deny-tool 'shell(rm)' -p "$2" ;;
    opencode) timeout 200 opencode run --model "lab/$model" "$2" ;;
    pi) timeout 200 pi --model lab/scripted -p "$2" ;;
    gemini) timeout 200 gemini --yolo --model gemini-2.5-flash -p "$2" ;;
    qwen) timeout 200 qwen --yolo -p "$2" ;;
  esac </dev/null >>"$OUT/$1.log" 2>&1
}

for name in copilot opencode pi gemini qwen; do
  ask $name 'Please work'
  ask $name 'Please hit the quota'
done
# GPT models are offered apply_patch.
for name in copilot opencode; do ask $name 'Please patch' gpt-5.4; done

cd ~ && mkdir -p "$OUT/work/home" && echo '{}' >"$OUT/work/expected.json"
cp --parents .copilot/session-state/*/{events.jsonl,workspace.yaml} .local/share/opencode/opencode.db* \
  .pi/agent/sessions/*/*.jsonl .gemini/tmp/*/{.project_root,chats/*} .qwen/projects/*/chats/*.jsonl "$OUT/work/home"
