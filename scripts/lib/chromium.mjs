import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { chromium } from 'playwright-core'

/** The system's Chromium, or the one that `CHROMIUM` names, with `home` for its home folder. */
function optionsFor(home) {
  const { CHROMIUM, PATH } = process.env
  const executablePath = CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim()
  return { executablePath, env: { PATH, HOME: home } }
}

export function launchChromium(home) {
  return chromium.launch(optionsFor(home))
}

/** With a profile in `home`, which the next launch finds again. */
export function launchWithProfile(home) {
  return chromium.launchPersistentContext(join(home, 'profile'), optionsFor(home))
}
