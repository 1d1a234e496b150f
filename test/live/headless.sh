# shellcheck shell=bash
# Sets every client up to send one prompt, with no terminal, to models/recorder.mjs.
ALL='claude codex opencode pi copilot gemini qwen'
MODEL=http://127.0.0.1:4010
export PATH=$CLIENTS/node24/bin:$PATH
ln -sf "$CLIENTS"/claude/node_modules/@anthropic-ai/claude-code-linux-*/claude "$CLIENTS"/opencode/node_modules/opencode-linux-x64/bin/opencode ~/bin/
for client in codex pi copilot gemini qwen; do ln -sf "$CLIENTS/$client/node_modules/.bin/$client" ~/bin/; done
export ANTHROPIC_BASE_URL=$MODEL ANTHROPIC_API_KEY=dummy DISABLE_AUTOUPDATER=1 DUMMY_KEY=dummy PI_OFFLINE=1
export OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1
export COPILOT_OFFLINE=true COPILOT_MODEL=scripted COPILOT_PROVIDER_API_KEY=dummy COPILOT_PROVIDER_BASE_URL=$MODEL/v1
export GEMINI_API_KEY=dummy GOOGLE_GEMINI_BASE_URL=$MODEL OPENAI_BASE_URL=$MODEL/v1 OPENAI_API_KEY=dummy OPENAI_MODEL=scripted

mkdir -p ~/.codex ~/.config/opencode ~/.pi/agent ~/.copilot ~/.gemini ~/.qwen
cat >~/.codex/config.toml <<TOML
model_provider = "scripted"
check_for_update_on_startup = false
model_providers.scripted = { name = "scripted", base_url = "$MODEL/v1", env_key = "DUMMY_KEY" }
TOML
jq -n --arg url $MODEL/v1 '{model: "lab/scripted", small_model: "lab/scripted", enabled_providers: ["lab"],
  provider: {lab: {npm: "@ai-sdk/openai-compatible", options: {baseURL: $url, apiKey: "dummy"}, models: {scripted: {}}}}}' >~/.config/opencode/opencode.json
jq -n --arg url $MODEL/v1 '{providers: {lab: {baseUrl: $url, api: "openai-completions", apiKey: "dummy", models: [{id: "scripted"}]}}}' >~/.pi/agent/models.json
echo '{ "defaultProvider": "lab", "defaultModel": "scripted" }' >~/.pi/agent/settings.json
echo '{ "trustedFolders": ["/home/dev"] }' >~/.copilot/config.json
echo "{\"$HOME/code\": \"TRUST_FOLDER\"}" >~/.gemini/trustedFolders.json
settings() { jq -n --arg auth "$1" '{security: {auth: {selectedType: $auth}}, general: {enableAutoUpdate: false}, privacy: {usageStatisticsEnabled: false}}'; }
settings gemini-api-key >~/.gemini/settings.json
settings openai >~/.qwen/settings.json
start_model recorder.mjs 4010

# ask_once CLIENT: in the current folder.
ask_once() {
  local words=(-p)
  case $1 in codex) words=(exec) ;; opencode) words=(run) ;; gemini) words=(-m gemini-2.5-pro -p) ;; esac
  timeout 120 "$1" "${words[@]}" 'say hello' </dev/null >"$OUT/client.log" 2>&1 || true
}
