// What `perch init` writes and prints.

import { STARTER_IDS } from '../plan/plan.ts'

export function starterPlan(title: string): string {
  return `# ${title}

## Map this project {#${STARTER_IDS.component}}
tech: a placeholder, to be replaced by the project's real components
- [ ] Fill in this plan from the code {#${STARTER_IDS.task}}

## decisions
`
}

export const CONVENTION_MARKER = '<!-- perch:plan -->'

export const CONVENTION = `${CONVENTION_MARKER}
## Keeping PLAN.md

PLAN.md is the map of this project. People follow your work on it, so keep it true as you go.

\`\`\`
## Take payments {#pay}
files: [src/pay/**, docs/pay.md]
needs: [cart]
links: [mail]
- [~] Refund part of an order {#pay-refund}
  by: your name as an agent
  from: agent
  tech: where and how it is done
\`\`\`

- A \`##\` heading is a component: a part that the owner would recognise, titled by what it does. Five to nine are enough.
- Every component and task ends in a unique \`{#id}\` of letters, digits and hyphens. Titles may change; ids never do.
- Before you start a task, mark it \`[~]\`, add \`by:\` and save. Mark it \`[x]\` with a \`tech:\` line once it works, or \`[!]\` when you are stuck.
- Add work that the plan lacks as a task first: \`from: agent\` for what you are about to do, \`from: roadmap\` for later.
- \`files:\` lists the paths and globs that a component owns. Update it when you add or move files.
- \`needs:\` names the components that must come first, and \`links:\` those it talks to.
- Before you act on a choice that changes the plan, note it under \`## decisions\` as \`- YYYY-MM-DD: what, and why\`.
<!-- /perch:plan -->
`

/** In place of the convention, in a file that would hide AGENTS.md from its client. */
export const POINTER = `${CONVENTION_MARKER}

This project's rules, and how to keep PLAN.md, are in:

@AGENTS.md

<!-- /perch:plan -->
`

export function ignoreLines(files: string[]): string {
  return `# Added by perch init: these hold paths on this machine.\n${files.map((file) => `**/${file}\n`).join('')}`
}

export const fillInPrompt = (
  where: string,
): string => `Read this repository's code, README and recent history. Then rewrite PLAN.md as a map of it,
by the convention ${where}: five to nine components, each with its files: and
its needs: or links:. Tick a task only where the code shows it is done, and say where in its
tech: line. Keep any ids that the plan already has, except the placeholder's. Change no other
file. Finish by running \`perch plan\` and fixing its warnings.`
