import { expect, test } from 'vitest'
import { barFormat } from '../../../src/surfaces/cli/views/status-bars.ts'
import { eventually } from '../../support/board.js'
import { createSandbox } from '../../support/perch.js'
import { tmuxServer } from '../../support/tmux-server.js'

test.for(['#[fg=red]a ##[b] #{pid}', '#(echo x) #H ## ### %Y', '50% #, #} #'])(
  'tmux draws %s as it is',
  async (title) => {
    const session = { title, project: 'p', state: 'waiting' }
    const file = createSandbox().write('bar', `${barFormat('tmux')([session], {})}\n`)
    const [inner, outer] = [tmuxServer(), tmuxServer()]
    inner.tmux('set', '-g', 'status-right-length', '60', ';', 'set', '-g', 'status-right', `#(cat ${file}) end`)
    const { id } = outer.pane('new-window', { program: ['env', '-u', 'TMUX', ...inner.attach] })
    await eventually(() => outer.tmux('capture-pane', '-p', '-t', id)).toContain('!1')
    expect(outer.tmux('capture-pane', '-p', '-t', id)).toContain(`!1 p: ${title} end`)
  },
)
