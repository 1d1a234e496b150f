// A prompt that two of Claude Code's files have counts once.
import { expect, test } from 'vitest'
import { AT, ID, reply, typed, user } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { jsonLines, transcriptOf } from '../../support/sessions.js'

const historyLine = (fields) => jsonLines([{ sessionId: ID, timestamp: AT, ...fields }])

test.each([true, false])('a paste that touches a word is kept, with a transcript: %s', (hasTranscript) => {
  const sandbox = createSandbox()
  const pastedContents = { 2: { content: 'quince\nmedlar' } }
  sandbox.write(
    '.claude/history.jsonl',
    historyLine({ display: '[Pasted text #2 +1 lines]Sort these', pastedContents }),
  )
  if (hasTranscript) sandbox.write(transcriptOf(ID), jsonLines([typed('quince\nmedlar\nSort these')]))
  expect(sandbox.json('show', ID).prompts).toEqual([`quince\nmedlar${hasTranscript ? '\n' : ''}Sort these`])
})

test.each([true, false])('a side question is a prompt, and its copy adds nothing, with a history: %s', (hasHistory) => {
  const [sandbox, later] = [createSandbox(), { at: AT + 9000 }]
  const talk = [typed('Plant the quince'), reply('Planted.')]
  const aside = [
    user('<system-reminder>This is a side question from the user.</system-reminder>\n\nwhy there?', {}, later),
    reply('It is sunny.', 'end_turn', later),
  ]
  const path = sandbox.write(transcriptOf(ID), jsonLines(talk))
  sandbox.write(path.replace('.jsonl', '/subagents/agent-aside_question-1.jsonl'), jsonLines([...talk, ...aside]))
  if (hasHistory)
    sandbox.write('.claude/history.jsonl', historyLine({ display: '/btw why there?', timestamp: AT + 8900 }))
  expect(sandbox.json('show', ID, '--full').messages.map(({ text }) => text)).toEqual([
    'Plant the quince',
    'Planted.',
    '/btw why there?',
    'It is sunny.',
  ])
})
