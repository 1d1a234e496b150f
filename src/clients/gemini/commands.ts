// The built-in commands of Gemini CLI and Qwen Code that send nothing to the model. Any other name is a custom
// command, a skill, or one such as `/plan` that passes its words on.

export const OWN_COMMANDS = new Set(
  `about agents approval-mode arena auth branch bug cd chat clear commands compress compress-fast config copy corgi
  curator delete dir directory docs doctor editor effort exit export export-session extensions footer forget help
  history hooks ide import-config language lsp mcp memory model new output-style permissions policies privacy quit
  rename reset restore resume rewind settings setup-github shortcuts skills stats status summary tasks terminal-setup
  theme tools trust usage vim voice`.split(/\s+/),
)

export function isOwnCommand(line: string): boolean {
  return OWN_COMMANDS.has(/^[/?](\S*)/.exec(line)?.[1] ?? '')
}
