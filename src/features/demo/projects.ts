// The demo's made-up repositories. One has a plan and worktrees, and one shows the page without.

export interface Project {
  name: string
  files: string[]
  plan?: string
}

const within = (folder: string, names: string): string[] => names.split(' ').map((name) => `${folder}/${name}`)

export const BOOKSHOP: Project = {
  name: 'bookshop',
  files: [
    ...['README.md', 'package.json'],
    ...within('db', 'schema.sql seed.sql'),
    ...within('docs', 'launch.md'),
    ...within('scripts', 'import-prices.sh'),
    ...within('src/accounts', 'passkeys.ts sessions.ts'),
    ...within('src/basket', 'basket.ts totals.ts'),
    ...within('src/catalogue', 'books.ts covers.ts'),
    ...within('src/checkout', 'address.ts gift-cards.ts'),
    ...within('src/mail', 'receipt.ts'),
    ...within('src/payments', 'refunds.ts webhooks.ts'),
    ...within('src/search', 'ranking.ts typos.ts'),
  ],
  plan: `# Open the bookshop online

## Store the books {#data}
files: [db/**]
tech: Postgres, with plain SQL
- [x] Design the tables {#data-tables}
- [x] Load the stock list {#data-stock}

## Browse the catalogue {#catalogue}
needs: [data]
files: [src/catalogue/**]
tech: Pages drawn on the server
- [x] List books by shelf {#catalogue-shelves}
- [x] Show covers {#catalogue-covers}

## Sign in {#accounts}
needs: [data]
files: [src/accounts/**]
tech: Passkeys, no passwords
- [x] Sign in with a passkey {#accounts-passkey}
- [x] Stay signed in {#accounts-stay}

## Find a book {#search}
needs: [catalogue]
files: [src/search/**]
- [x] Search titles and authors {#search-titles}
- [ ] Forgive typos {#search-typos}
- [ ] Rank by what is in stock {#search-rank}

## Fill a basket {#basket}
needs: [catalogue, accounts]
files: [src/basket/**]
tech: Totals in whole cents
- [x] Add and remove books {#basket-add}
- [x] Sum the total {#basket-total}

## Take payments {#payments}
needs: [accounts]
files: [src/payments/**]
- [x] Charge a card {#payments-charge}
- [!] Refund an order {#payments-refund}
  tech: Waits for the bank's test account
- [ ] Retry missed webhooks {#payments-webhooks}

## Check out {#checkout}
needs: [basket, payments]
files: [src/checkout/**]
- [x] Ask for an address {#checkout-address}
- [ ] Accept gift cards {#checkout-gifts}
- [ ] Check postcodes {#checkout-postcodes}
- [ ] Offer click and collect {#checkout-collect}

## Send receipts {#mail}
needs: [payments]
files: [src/mail/**]
- [ ] Email the receipt {#mail-receipt}
- [ ] Attach the invoice {#mail-invoice}

## Write the launch notes {#launch}
kind: human
links: [search]
files: [docs/**, README.md]
- [ ] Tell the regulars {#launch-regulars}
`,
}

export const NEWSLETTER: Project = {
  name: 'newsletter',
  files: [
    'README.md',
    ...within('issues', 'april.md may.md'),
    ...within('src', 'feed.ts send.ts'),
    ...within('templates', 'footer.html letter.html'),
  ],
}
