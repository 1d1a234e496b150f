// What the demo's files hold: each one's first text, and then what each edit replaces.

type History = [first: string, ...edits: [from: string, to: string][]]

const fn = (head: string, ...body: string[]): string =>
  `export function ${head} {\n${body.map((line) => `  ${line}\n`).join('')}}\n`

const CODE: Record<string, History> = {
  'db/schema.sql': [
    'CREATE TABLE books (isbn text PRIMARY KEY, title text, shelf text, cents integer);\n' +
      'CREATE TABLE stock (isbn text REFERENCES books, count integer NOT NULL);\n',
  ],
  'db/seed.sql': ["BEGIN;\nCOPY books FROM 'stock.csv' CSV;\nCOMMIT;\n"],
  'scripts/import-prices.sh': ['#!/bin/sh\npsql -c "\\copy prices FROM STDIN CSV" < prices.csv\n'],
  'src/accounts/passkeys.ts': [fn('signIn(key: Passkey)', 'return verify(key).then(startSession)')],
  'src/accounts/sessions.ts': [fn('startSession(user: User)', 'return save({ user, days: 30 })')],
  'src/basket/basket.ts': [fn('add(basket: Line[], book: Book)', 'return [...basket, { ...book, count: 1 }]')],
  'src/basket/totals.ts': [
    fn('total(lines: Line[])', 'return sum(lines.map((line) => Math.round(line.cents * line.count * (1 + TAX))))'),
    [
      'return sum(lines.map((line) => Math.round(line.cents * line.count * (1 + TAX))))',
      'const net = sum(lines.map((line) => line.cents * line.count))\n  return Math.round(net * (1 + TAX))',
    ],
    ['lines: Line[]', 'lines: Line[], gift = 0'],
    ['net * (1', '(net - gift) * (1'],
    ['(net - gift)', 'Math.max(0, net - gift)'],
  ],
  'src/catalogue/books.ts': [
    fn('onShelf(shelf: string)', 'return books.filter((book) => book.shelf === shelf)'),
    ['=== shelf)', '=== shelf).sort(inStockFirst)'],
  ],
  'src/catalogue/covers.ts': [
    `import { drawCover } from './draw.ts'\n\n${fn('coverOf(book: Book)', 'return book.cover ?? drawCover(book.title)')}\n${fn(
      'upload(book: Book, scan: Image)',
      'book.cover = store(scan)',
      'return book.cover',
    )}`,
    [
      "'./draw.ts'\n",
      "'./draw.ts'\nimport { scaled } from './images.ts'\n\nconst COVER = { width: 400, height: 600 }\n",
    ],
    ['  book.cover = store(scan)', '  // A full-size scan can be 12 MB.\n  book.cover = store(scaled(scan, COVER))'],
  ],
  'src/catalogue/images.ts': [
    fn(
      'scaled(image: Image, { width, height }: Size)',
      'if (image.width <= width && image.height <= height) return image',
      'return image.resize(width, height)',
    ),
  ],
  'src/checkout/address.ts': [
    fn('isComplete({ street, postcode }: Address)', "return street !== '' && postcode !== ''"),
    ["postcode !== ''", 'POSTCODE.test(postcode)'],
    ['test(postcode)', 'test(postcode.trim().toUpperCase())'],
  ],
  'src/checkout/gift-cards.ts': [
    fn('balanceOf(code: string)', 'return cards.get(code).cents'),
    ['.cents', '?.cents ?? 0'],
  ],
  'src/mail/receipt.ts': [fn('receipt(order: Order)', "return mail(order.email, 'Your books', linesOf(order))")],
  'src/payments/refunds.ts': [
    fn('refund(order: Order)', 'return bank.refund(order.charge)'),
    ['order.charge', 'order.charge, { key: order.id }'],
  ],
  'src/payments/webhooks.ts': [fn('onCharged({ order }: Charge)', 'return markPaid(order)')],
  'src/search/ranking.ts': [
    fn('score(book: Book, query: string)', 'return matches(book.title, query) + matches(book.author, query)'),
    ['return ', 'return Number(book.inStock) + '],
  ],
  'src/search/typos.ts': [
    fn('isClose(word: string, typed: string)', 'return distance(word, typed) <= 1'),
    ['<= 1', '<= (typed.length > 7 ? 2 : 1)'],
  ],
  'src/feed.ts': [fn('feed(issues: Issue[])', 'return atom(issues)'), ['atom(issues)', 'atom(issues.slice(-20))']],
  'issues/may.md': ['# May\n\nThe shop opens online on the first of June.\n'],
  'templates/footer.html': ['<footer><a href="/feed.xml">Past issues</a></footer>\n'],
}

/** The text that follows `current`. After a file's last comes its first, since the demo goes round. */
export function nextText(file: string, current: string): string {
  const [first, ...edits] = CODE[file] ?? ['']
  const texts = [first]
  for (const [from, to] of edits) texts.push((texts.at(-1) ?? '').replace(from, to))
  return texts[texts.indexOf(current) + 1] ?? first
}
