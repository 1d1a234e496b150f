// What the demo's made-up sessions do.
import { BOOKSHOP, NEWSLETTER, type Project } from './projects.ts'

/**
 * Files are relative to the project. `todos` before the one at `at` are done. A command that `fails` prints that. An edit
 * that `adds` appends that, and any other makes the file's next change. After `reopen`, the last turn counts as seen.
 */
export type Action =
  | { prompt: string }
  | { reply: string }
  | { failure: string }
  | { ask: string }
  | { reopen: true }
  | { edit: string; adds?: string }
  | { read: string }
  | { run: string; seconds?: number; needsPermission?: true; fails?: string }
  | { todos: string[]; at: number }
  | { delegate: string }
  | { task: string; mark: ' ' | '~' | 'x' }
  | { rest: number }

export interface Role {
  /** Which of the two clients it is. */
  writer: 0 | 1
  project: Project
  /** Each branch has a worktree of its own. With none, it works in the main checkout. */
  branch?: string
  minutesAgo: number
  /** Has happened when the demo opens. */
  past: Action[]
  /** Repeats for as long as the demo runs. A session with none has ended. */
  loop?: Action[]
}

const edits = (files: string): Action[] => files.split(' ').map((edit) => ({ edit }))

function finished(writer: 0 | 1, daysAgo: number, prompt: string, files: string, reply: string): Role {
  const past = [{ prompt }, ...edits(files), { run: 'npm test' }, { reply }]
  return { writer, project: BOOKSHOP, minutesAgo: daysAgo * 24 * 60, past }
}

const GIFT_TODOS = [
  'Read how totals are summed',
  'Take the gift card off the total',
  'Check postcodes',
  'Run the tests',
]
const TYPO_TODOS = ['Allow one wrong letter', 'Rank exact matches first', 'Time it on the full list']
const TAX_LINE = '\nexport const taxIn = (cents: number) => cents - Math.round(cents / (1 + TAX))\n'

const COVER_TODOS = ['Scale covers on upload', 'Scale the twelve that are stored already']
const COVER_FAILURE = ` FAIL  test/covers.test.ts > a square cover keeps its shape
AssertionError: expected { width: 400, height: 600 } to equal { width: 400, height: 400 }

 Test Files  1 failed | 2 passed (3)
      Tests  1 failed | 17 passed (18)`

export const ROLES: Role[] = [
  finished(
    0,
    12,
    'Design the tables for books, stock and orders',
    'db/schema.sql db/seed.sql',
    'There are five tables, and the stock list loads in one transaction.',
  ),
  finished(
    1,
    9,
    'List the books by shelf, with their covers',
    'src/catalogue/books.ts src/catalogue/covers.ts',
    'Each shelf has its page. A book with no cover gets one drawn from its title.',
  ),
  finished(
    0,
    8,
    'Let people sign in with a passkey',
    'src/accounts/passkeys.ts src/accounts/sessions.ts',
    'Signing in takes one touch, and lasts for 30 days.',
  ),
  finished(
    1,
    6,
    'Add a basket, and search by title or author',
    'src/basket/basket.ts src/basket/totals.ts src/search/ranking.ts',
    'The basket is kept between visits, and search covers titles and authors.',
  ),
  finished(
    0,
    4,
    'The basket total is sometimes off by one cent',
    'src/basket/totals.ts',
    'The cause was **rounding each line** before adding tax. `total()` now sums whole cents and rounds once:\n\n```ts\nconst net = sum(lines.map((line) => line.cents * line.count))\nreturn Math.round(net * (1 + TAX))\n```\n\nI added a test with three books at 9.99.',
  ),
  finished(
    1,
    2,
    'Ask for an address, then charge the card',
    'src/checkout/address.ts src/payments/webhooks.ts',
    'An order goes through from basket to payment, with the test card.',
  ),
  {
    ...{ writer: 0, project: BOOKSHOP, branch: 'gift-cards', minutesAgo: 3 },
    past: [
      { prompt: 'Accept gift cards at checkout, then check postcodes' },
      { task: 'checkout-gifts', mark: '~' },
      { delegate: 'List the postcode formats' },
      { read: 'src/basket/totals.ts' },
      { todos: GIFT_TODOS, at: 1 },
      ...edits('src/basket/totals.ts'),
    ],
    loop: [
      ...edits('src/basket/totals.ts src/checkout/gift-cards.ts'),
      { run: 'npm test -- checkout', seconds: 8 },
      { task: 'checkout-gifts', mark: 'x' },
      { task: 'checkout-postcodes', mark: '~' },
      { todos: GIFT_TODOS, at: 2 },
      { read: 'src/checkout/address.ts' },
      ...edits('src/checkout/address.ts src/checkout/address.ts'),
      { todos: GIFT_TODOS, at: 3 },
      { run: 'npm test', seconds: 14 },
      { task: 'checkout-postcodes', mark: 'x' },
      { todos: GIFT_TODOS, at: 4 },
      { reply: 'Gift cards come off the total before tax, and postcodes are checked as they are typed.' },
      { rest: 25 },
      { prompt: 'Go over both once more, with an empty gift card' },
      { task: 'checkout-gifts', mark: '~' },
      { task: 'checkout-postcodes', mark: ' ' },
      { todos: GIFT_TODOS, at: 1 },
    ],
  },
  {
    ...{ writer: 1, project: BOOKSHOP, branch: 'search', minutesAgo: 6 },
    past: [
      { prompt: 'Make search forgive typos' },
      { todos: TYPO_TODOS, at: 0 },
      { task: 'search-typos', mark: '~' },
      ...edits('src/search/ranking.ts'),
    ],
    loop: [
      ...edits('src/search/typos.ts scripts/import-prices.sh'),
      // Ticked with no work behind it, for the board to notice.
      { task: 'launch-regulars', mark: 'x' },
      { run: 'npm test -- search', seconds: 11 },
      { todos: TYPO_TODOS, at: 1 },
      { read: 'src/catalogue/books.ts' },
      ...edits('src/catalogue/books.ts src/search/ranking.ts'),
      { todos: TYPO_TODOS, at: 2 },
      { run: 'npm run bench -- search', seconds: 50 },
      { todos: TYPO_TODOS, at: 0 },
    ],
  },
  {
    ...{ writer: 0, project: BOOKSHOP, branch: 'refunds', minutesAgo: 1.5 },
    past: [
      { prompt: 'Try refunds again with the new test account' },
      { task: 'payments-refund', mark: '~' },
      { edit: 'src/payments/refunds.ts' },
    ],
    loop: [
      { run: 'npm run migrate -- refunds', seconds: 45, needsPermission: true },
      { read: 'src/payments/webhooks.ts' },
      { run: 'npm test -- payments', seconds: 25 },
      { edit: 'src/payments/refunds.ts' },
    ],
  },
  {
    ...{ writer: 1, project: BOOKSHOP, minutesAgo: 14 },
    past: [
      { prompt: 'Why do some covers load slowly?' },
      { read: 'src/catalogue/covers.ts' },
      { reply: 'Twelve covers are full-size scans. Scaling them on upload would fix it.' },
      { prompt: 'Do that, and keep the tests passing' },
      { todos: COVER_TODOS, at: 0 },
      ...edits('src/catalogue/images.ts src/catalogue/covers.ts src/catalogue/covers.ts'),
      { todos: COVER_TODOS, at: 1 },
      { run: 'npm run typecheck' },
      { run: 'npm test -- catalogue', fails: COVER_FAILURE },
      { reply: 'Covers are now scaled to 400 by 600 in `upload()`, so a shelf loads in a moment.' },
    ],
    loop: [],
  },
  {
    ...{ writer: 0, project: NEWSLETTER, minutesAgo: 5 },
    past: [{ prompt: 'Add a feed of past issues' }, { edit: 'templates/footer.html' }],
    loop: [{ edit: 'src/feed.ts' }, { run: 'npm test', seconds: 20 }, { read: 'issues/may.md' }],
  },
  {
    // It shares a checkout, and a file, with the session that forgives typos.
    ...{ writer: 0, project: BOOKSHOP, branch: 'search', minutesAgo: 4 },
    past: [
      { prompt: 'Put the books that are in stock first' },
      { task: 'search-rank', mark: '~' },
      { edit: 'src/search/ranking.ts' },
      { ask: 'Should books that are out of stock come last, or be hidden?' },
    ],
    loop: [],
  },
  {
    ...{ writer: 0, project: BOOKSHOP, branch: 'receipts', minutesAgo: 24 },
    past: [
      { prompt: 'Email a receipt for each order' },
      { task: 'mail-receipt', mark: '~' },
      // Gift cards change this file too, in their own worktree.
      { edit: 'src/basket/totals.ts', adds: TAX_LINE },
      { edit: 'src/mail/receipt.ts' },
      { run: 'npm test' },
      { task: 'mail-receipt', mark: 'x' },
      { reply: 'A receipt goes out once the card is charged, with the tax on a line of its own.' },
    ],
    loop: [],
  },
  {
    ...{ writer: 1, project: BOOKSHOP, branch: 'invoices', minutesAgo: 9 },
    past: [
      { prompt: 'Draw the invoice as a PDF' },
      { task: 'mail-invoice', mark: '~' },
      { read: 'src/mail/receipt.ts' },
      { edit: 'src/mail/invoice.ts', adds: 'export const invoiceOf = (order: Order) => pdf(linesOf(order))\n' },
      { failure: "You've hit your usage limit. Try again in 2 hours." },
    ],
    loop: [],
  },
  {
    ...{ writer: 1, project: NEWSLETTER, minutesAgo: 18 },
    past: [
      { prompt: 'Draft the May issue' },
      { read: 'issues/april.md' },
      { edit: 'issues/may.md' },
      { reply: 'The draft is in `issues/may.md`. It leads with the day that the shop opens.' },
    ],
    loop: [],
  },
  {
    ...{ writer: 0, project: BOOKSHOP, minutesAgo: 50 },
    past: [
      { prompt: 'How long does a sign-in last?' },
      { read: 'src/accounts/sessions.ts' },
      { reply: 'Thirty days, counted from the last visit.' },
      { rest: 60 },
      { reopen: true },
    ],
    loop: [],
  },
]
