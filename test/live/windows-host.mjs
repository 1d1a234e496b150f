// Checks the Windows host on another system: `node test/live/windows-host.mjs`, with pwsh and Mono's mcs on the PATH.
// The C# is compiled as version 5. The script runs against a stand-in for it, so no window is ever made.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const TEXT = `猫 🐈 "a" 'b' $(c) \`d\` & <e> \\`
const box = { x: -200, y: 100, width: 128, height: 54 }
const PARTS = [
  ['menu', [{ label: TEXT, id: 'jump' }, {}, { label: 'Mute', id: 'mute', checked: true }]],
  ['menu', [{ label: 'Wake', items: [{ label: 'shop', id: 'wake' }] }]],
  ['tray', { icon: 'C:\\é.png', label: '', tooltip: '1 working' }],
  ['sprite', { box, frames: [{ path: 'C:\\sprite.png', ms: 250 }] }],
  ['bubble', { box, title: TEXT, body: '', border: [205, 45, 45] }],
  ...['tray', 'sprite', 'bubble'].map((part) => [part, null]),
]
const STAND_IN = `using System; using System.Drawing;
namespace Perch { public class Desk {
  public Action<string> LineRead, Clicked; public Action<int, int> Released; public Action ScreensChanged;
  public Desk Sprite { get { return this; } }
  void Did(params object[] words) { Console.WriteLine(string.Join("|", words)); }
  public Rectangle[] Screens() { return new[] { new Rectangle(0, 0, 800, 600) }; }
  public bool ReducedMotion() { return true; }
  public void ClearMenu() { Did("clear"); }
  public void AddItem(string label, string id, bool on) { Did(label, id, on); }
  public void AddSubitem(string label, string id, bool on) { Did("below", label, id, on); }
  public void ShowTray(string path, string tip) { Did(path, tip); }
  public void Show(int x, int y, int w, int h, string[] paths, int[] ms) { Did(x, y, w, h, paths[0], ms[0]); }
  public void ShowBubble(int x, int y, int w, int h, string title, string body, int[] rgb) { Did(x, title, body, rgb[0]); }
  public void HideTray() { Did("no tray"); }
  public void Hide() { Did("no sprite"); }
  public void HideBubble() { Did("no bubble"); }
  public void Run() {
    for (string line; (line = Console.ReadLine()) != null;) LineRead(line);
    Clicked("mute"); Released(-5, 7); ScreensChanged();
  }
} }`

const host = fileURLToPath(new URL('../../src/surfaces/desktop/hosts/windows', import.meta.url))
const home = mkdtempSync(join(tmpdir(), 'perch-'))
const offline = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' }
const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', DOTNET_ROOT: process.env.DOTNET_ROOT, ...offline }
try {
  const sources = readdirSync(host).filter((name) => name.endsWith('.cs'))
  const flags = ['-langversion:5', '-warnaserror', '-target:library', '-r:System.Windows.Forms', '-r:System.Drawing']
  execFileSync('mcs', [...flags, `-out:${join(home, 'host.dll')}`, ...sources], { cwd: host, env })

  writeFileSync(join(home, 'run.ps1'), `Add-Type '${STAND_IN}'\nfunction Add-Type {}\n& $args[0]`)
  const input = PARTS.map(([part, value]) => `${JSON.stringify({ part, value })}\n`).join('')
  const args = ['-NoProfile', '-NonInteractive', '-File', join(home, 'run.ps1'), join(host, 'host.ps1')]
  const lines = execFileSync('pwsh', args, { env, input, encoding: 'utf8' }).trim().split('\n')
  const screens = { type: 'screens', screens: [{ x: 0, y: 0, width: 800, height: 600 }], reducedMotion: true }
  assert.deepEqual(
    lines.map((line) => (line.startsWith('{') ? JSON.parse(line) : line)),
    [
      screens,
      ...['clear', `${TEXT}|jump|False`, '||False', 'Mute|mute|True'],
      ...['clear', 'Wake||False', 'below|shop|wake|False', 'C:\\é.png|1 working'],
      ...['-200|100|128|54|C:\\sprite.png|250', `-200|${TEXT}||205`, 'no tray', 'no sprite', 'no bubble'],
      { type: 'clicked', id: 'mute' },
      { type: 'released', x: -5, y: 7 },
      screens,
    ],
  )
  console.log('The Windows host compiles, and speaks the protocol.')
} finally {
  rmSync(home, { recursive: true, force: true })
}
