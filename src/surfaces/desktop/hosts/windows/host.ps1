# The Windows host, for Windows PowerShell 5.1. It draws what the daemon sends and reports the mouse: see
# src/surfaces/desktop/protocol.ts. The C# files beside it hold the windows, which need calls that PowerShell cannot make.
$ErrorActionPreference = 'Stop'
if ($ExecutionContext.SessionState.LanguageMode -ne 'FullLanguage') {
  '{"type":"missing","what":"full-language"}'
  exit 3
}
$sources = 'Desk.cs', 'Overlay.cs', 'Sprite.cs' | ForEach-Object { Join-Path $PSScriptRoot $_ }
Add-Type -AssemblyName System.Windows.Forms, System.Drawing
Add-Type -LiteralPath $sources -ReferencedAssemblies System.Windows.Forms, System.Drawing
$desk = New-Object Perch.Desk

function Send-Report($report) {
  [Console]::Out.WriteLine((ConvertTo-Json -InputObject $report -Compress -Depth 4))
}

function Send-Screens {
  $screens = @($desk.Screens() | ForEach-Object { @{ x = $_.X; y = $_.Y; width = $_.Width; height = $_.Height } })
  Send-Report @{ type = 'screens'; screens = $screens; reducedMotion = $desk.ReducedMotion() }
}

function Show-Part($part, $value) {
  $box = $value.box
  switch ($part) {
    'menu' {
      $desk.ClearMenu()
      foreach ($item in $value) {
        $desk.AddItem([string]$item.label, [string]$item.id, [bool]$item.checked)
        foreach ($each in $item.items) { $desk.AddSubitem([string]$each.label, [string]$each.id, [bool]$each.checked) }
      }
    }
    'tray' {
      if ($value) { $desk.ShowTray($value.icon, $value.tooltip) } else { $desk.HideTray() }
    }
    'sprite' {
      if (-not $value) { $desk.Sprite.Hide(); return }
      [string[]]$paths = $value.frames | ForEach-Object { $_.path }
      [int[]]$times = $value.frames | ForEach-Object { $_.ms }
      $desk.Sprite.Show($box.x, $box.y, $box.width, $box.height, $paths, $times)
    }
    'bubble' {
      if (-not $value) { $desk.Sprite.HideBubble(); return }
      $desk.Sprite.ShowBubble($box.x, $box.y, $box.width, $box.height, $value.title, $value.body, [int[]]$value.border)
    }
  }
}

$desk.Clicked = { param($id) Send-Report @{ type = 'clicked'; id = $id } }
$desk.Released = { param($x, $y) Send-Report @{ type = 'released'; x = $x; y = $y } }
$desk.ScreensChanged = { Send-Screens }
$desk.LineRead = {
  param($line)
  $message = ConvertFrom-Json $line
  Show-Part $message.part $message.value
}
Send-Screens
$desk.Run()
