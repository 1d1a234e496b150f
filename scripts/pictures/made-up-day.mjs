// The sessions in the README's pictures.
export const ago = (minutes) => Date.now() - minutes * 60_000

export const open = [
  {
    client: 'claude',
    project: 'shop',
    branch: 'uuid-keys',
    prompt: 'Move the orders table to UUID keys',
    command: 'npm run migrate',
    status: 'waiting',
    waitingFor: 'permission prompt',
    since: ago(4),
  },
  { client: 'claude', project: 'blog', prompt: 'Add an RSS feed', reply: 'The feed is at /feed.xml.', since: ago(12) },
  {
    client: 'claude',
    project: 'shop',
    branch: 'sign-in',
    prompt: 'Find out why the login test is flaky',
    command: 'npm test',
    status: 'busy',
    since: ago(2),
  },
  {
    client: 'claude',
    project: 'shop',
    branch: 'french',
    prompt: 'Translate the settings screen',
    failure: "You've hit your usage limit.",
    since: ago(7),
  },
  {
    client: 'codex',
    project: 'blog',
    branch: 'drafts',
    prompt: 'List the drafts',
    reply: 'There are three.',
    since: ago(30),
  },
]
export const past = [
  {
    client: 'codex',
    project: 'shop',
    prompt: 'Fix the rounding in checkout',
    reply: 'Totals are now summed in cents, and rounded once.',
    since: ago(9 * 24 * 60),
  },
  {
    client: 'claude',
    project: 'billing',
    prompt: 'Invoices are off by one cent',
    reply: 'The cause was rounding each line before adding VAT.',
    since: ago(26 * 24 * 60),
  },
]
