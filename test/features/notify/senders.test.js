import { expect, test } from 'vitest'
import { senderFor } from '../../../src/features/notify/senders.ts'
import { NotInstalled } from '../../../src/system/programs/runner.ts'

const title = '-e "shop" & $(blog)'
const body = `[it's] "quoted" \\ $env:PATH`

/** The programs that are run, which reply in turn with `replies`. */
async function send(platform, replies, more) {
  const calls = []
  const clicked = await senderFor(platform)(
    { title, body, jumpCommand: 'perch jump', ...more },
    async (argv, options) => {
      const reply = replies[calls.push({ argv, ...options }) - 1] ?? ''
      if (reply instanceof Error) throw reply
      return reply
    },
  )
  return { clicked, ...calls.at(-1) }
}

test('AppleScript gets the text as arguments, with a sound only when asked', async () => {
  const { argv } = await send('darwin', [new NotInstalled()], { sound: true })
  expect(argv).toEqual(['osascript', '-e', expect.stringContaining('sound name'), '--', title, body])
  expect(argv[2]).not.toMatch(/shop|quoted/)
  expect((await send('darwin', [new NotInstalled()])).argv[2]).not.toContain('sound')
})

test('terminal-notifier gets values that it will not parse, and the command for a click', async () => {
  const { argv } = await send('darwin', [])
  expect(argv).toEqual([
    'terminal-notifier',
    '-title',
    `\\${title}`,
    '-message',
    `\\${body}`,
    '-execute',
    '\\perch jump',
  ])
})

test('PowerShell gets the text in variables, and reports a click', async () => {
  const { argv, variables, clicked } = await send('win32', ['clicked'])
  expect(argv.at(-1)).toContain('ShowBalloonTip(10000, $env:PERCH_TITLE, $env:PERCH_BODY')
  expect([variables, clicked]).toEqual([{ PERCH_TITLE: title, PERCH_BODY: body }, true])
})

test('a notify-send too old for clicks still shows the notification', async () => {
  const { argv } = await send('linux', [new Error('Unknown option --action=default=Jump')])
  expect(argv.join(' ')).not.toContain('--action')
  expect(argv.slice(-4, -1)).toEqual(['--hint=boolean:suppress-sound:true', '--', title])
})
