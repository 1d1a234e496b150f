// Finds and raises windows on Windows, also from WSL.
import { powerShell } from '../system/programs/runner.ts'
import type { Location, SystemWindow } from './terminal.ts'

// C# 5, which is what Windows PowerShell compiles.
const SOURCE = `using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
public static class PerchWindows {
  delegate bool Visit(IntPtr window, IntPtr unused);
  [DllImport("user32.dll")] static extern bool EnumWindows(Visit visit, IntPtr unused);
  [DllImport("user32.dll")] static extern IntPtr GetAncestor(IntPtr window, uint which);
  [DllImport("user32.dll")] static extern bool IsWindowVisible(IntPtr window);
  [DllImport("user32.dll")] static extern bool IsIconic(IntPtr window);
  [DllImport("user32.dll")] static extern uint GetWindowThreadProcessId(IntPtr window, out int pid);
  [DllImport("user32.dll")] static extern int GetWindowTextW(IntPtr window, [Out] byte[] text, int characters);
  [DllImport("user32.dll")] static extern bool ShowWindowAsync(IntPtr window, int how);
  [DllImport("user32.dll")] static extern bool SetForegroundWindow(IntPtr window);
  [DllImport("user32.dll")] static extern IntPtr GetForegroundWindow();
  [DllImport("user32.dll")] static extern uint SendInput(uint count, byte[] inputs, int size);
  const uint GA_ROOTOWNER = 3;
  const int SW_RESTORE = 9;

  // A console's window counts as its first program's. In Windows Terminal it is hidden, and the real one owns it.
  public static string List() {
    var names = new Dictionary<int, string>();
    foreach (var process in Process.GetProcesses()) names[process.Id] = process.ProcessName;
    var rows = new StringBuilder();
    EnumWindows((window, unused) => {
      IntPtr root = GetAncestor(window, GA_ROOTOWNER);
      var title = new byte[2048];
      int length = IsWindowVisible(root) ? GetWindowTextW(root, title, title.Length / 2) : 0;
      int pid;
      string name;
      GetWindowThreadProcessId(window, out pid);
      if (length > 0 && names.TryGetValue(pid, out name))
        rows.AppendLine(root.ToInt64() + "|" + pid + "|" + name + "|" + Convert.ToBase64String(title, 0, length * 2));
      return true;
    }, IntPtr.Zero);
    return rows.ToString();
  }

  public static bool Raise(long handle) {
    var window = new IntPtr(handle);
    if (IsIconic(window)) ShowWindowAsync(window, SW_RESTORE);
    if (!SetForegroundWindow(window)) {
      // The process that had the last input may choose the foreground. This is a mouse event with no move and no button.
      var input = new byte[IntPtr.Size == 8 ? 40 : 28];
      SendInput(1, input, input.Length);
      SetForegroundWindow(window);
    }
    for (int tries = 0; tries < 20; tries++, Thread.Sleep(50))
      if (GetAncestor(GetForegroundWindow(), GA_ROOTOWNER) == window) return true;
    return false;
  }
}`

const SCRIPT = `$ErrorActionPreference = 'Stop'
Add-Type -TypeDefinition $env:PERCH_SOURCE
if (-not $env:PERCH_WINDOW) { [Console]::Out.Write([PerchWindows]::List()) }
elseif (-not [PerchWindows]::Raise([long]$env:PERCH_WINDOW)) {
  [Console]::Error.Write('Windows did not let its window come to the front')
  exit 1
}`

/** It starts PowerShell and a compiler. */
const TIMEOUT_MS = 20_000

export interface Win32Window extends SystemWindow {
  pid: number
  /** Without `.exe`. */
  program: string
}

/** Frontmost first, minimised ones too. One window may be listed for several processes. */
export async function win32Windows(location: Location): Promise<Win32Window[]> {
  const rows = (await ask(location, '')).matchAll(/^(-?\d+)\|(\d+)\|(.*)\|(\S+)/gm)
  return [...rows].map(([, id = '', pid, program = '', title = '']) => ({
    id,
    pid: Number(pid),
    program,
    title: Buffer.from(title, 'base64').toString('utf16le'),
    activate: async () => void (await ask(location, id)),
  }))
}

function ask({ run }: Location, window: string): Promise<string> {
  // A Windows program that is started from WSL gets only the variables that WSLENV names.
  const variables = { PERCH_SOURCE: SOURCE, PERCH_WINDOW: window, WSLENV: 'PERCH_SOURCE:PERCH_WINDOW' }
  return run(powerShell(SCRIPT), { variables, timeout: TIMEOUT_MS })
}
