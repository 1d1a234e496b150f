# Reads scripts by name, as JSON, and prints what Windows PowerShell 5.1 could not run in each.
# The lists are from Microsoft's "Differences between Windows PowerShell 5.1 and PowerShell 7.x" and its "What's new" pages.
using namespace System.Management.Automation.Language

$tokensSince = 'AndAnd', 'OrOr', 'QuestionMark', 'QuestionQuestion', 'QuestionQuestionEquals', 'QuestionDot', 'QuestionLBracket', 'Clean'
$variablesSince = 'IsWindows', 'IsLinux', 'IsMacOS', 'IsCoreCLR', 'PSStyle', 'PSNativeCommandArgumentPassing'
# Each command in use, with the parameters in use. Look a new one up in the reference for 5.1 before adding it.
$known = @{
  'Add-Type' = 'AssemblyName', 'LiteralPath', 'ReferencedAssemblies', 'TypeDefinition'
  'ConvertFrom-Json' = @()
  'ConvertTo-Json' = 'Compress', 'Depth', 'InputObject'
  'ForEach-Object' = @()
  'Get-CimInstance' = 'ClassName', 'Filter', 'Property'
  'Get-Command' = 'CommandType'
  'Get-Process' = 'ErrorAction', 'Id'
  'Join-Path' = @()
  'New-Object' = 'ComObject'
  'Register-ArgumentCompleter' = 'CommandName', 'Native', 'ScriptBlock'
  'Remove-Item' = 'LiteralPath'
  'Select-Object' = 'First'
  'Set-Location' = 'LiteralPath'
  'Where-Object' = 'ne'
}

function Find-Lacking($script) {
  $tokens = $errors = $null
  $tree = [Parser]::ParseInput($script, [ref]$tokens, [ref]$errors)
  $errors.Message
  $tokens | Where-Object { "$($_.Kind)" -in $tokensSince } | ForEach-Object Text
  $tokens | Where-Object { $_.Kind -eq 'StringExpandable' -and $_.Text -cmatch '`(e|u\{)' } | ForEach-Object Text
  $nodes = $tree.FindAll({ $true }, $true)
  $own = @($nodes | Where-Object { $_ -is [FunctionDefinitionAst] } | ForEach-Object Name)
  foreach ($node in $nodes) {
    if ($node -is [PipelineAst] -and $node.Background) { '&' }
    if ($node -is [VariableExpressionAst] -and $node.VariablePath.UserPath -in $variablesSince) { "$node" }
    if ($node -isnot [CommandAst]) { continue }
    $name = $node.GetCommandName()
    if ($name -notmatch '^\w+-\w+$' -or $name -in $own) { continue }
    if (-not $known.ContainsKey($name)) { $name; continue }
    if ($name -eq 'Join-Path' -and $node.CommandElements.Count -gt 3) { 'Join-Path with three parts' }
    $node.CommandElements |
      Where-Object { $_ -is [CommandParameterAst] -and $_.ParameterName -notin $known[$name] } |
      ForEach-Object { "$name $_" }
  }
}

$scripts = [Console]::In.ReadToEnd() | ConvertFrom-Json -AsHashtable
$found = @{}
foreach ($name in $scripts.Keys) { $found[$name] = @(Find-Lacking $scripts[$name] | Where-Object { $_ }) }
ConvertTo-Json $found
