// A scene with every part, and text that would do harm if a host took it for code.
import { lineOf } from '../../src/surfaces/desktop/protocol.ts'

export const TEXT = `猫 🐈 "a" 'b' $(c) \`d\` & <e> \\`
export const SCENE = {
  menu: [{ label: TEXT, id: 'jump:claude:1' }, {}, { label: 'Mute', id: 'mute', checked: true }],
  tray: { icon: '/icons/é.png', label: '●1', tooltip: 'perch: 1 working' },
  sprite: {
    title: 'perch sprite',
    box: { x: -200, y: 100, width: 128, height: 128 },
    frames: [{ path: '/sprite/é.png', ms: 250 }],
  },
  bubble: { box: { x: 10, y: 20, width: 300, height: 54 }, title: TEXT, body: '2026-01-01', border: [205, 45, 45] },
}

export function linesOf(scene) {
  return Object.entries(scene)
    .map(([part, value]) => lineOf({ part, value }))
    .join('')
}
