import { options, render } from 'preact'
import { inert } from '../../../model/text.ts'
import { logIn } from '../../../ui/page/requests.ts'
import { App } from './app.tsx'
import { applyTheme } from './theme.ts'

// Called for every node. A browser obeys bidi controls, which could make one command read as another.
options.vnode = (node: { props: unknown }) => {
  if (typeof node.props === 'string') node.props = inert(node.props)
}

applyTheme()
// If perch does not answer, the page says so, and a reload tries the same address again.
await logIn().catch(() => {})
render(<App />, document.body)
