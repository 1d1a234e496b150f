// The system's light or dark, until the user chooses the other.
const KEY = 'perch-theme'
const systemTheme = (): string => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light')

export function applyTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? ''
}

export function switchTheme(): void {
  const next = (localStorage.getItem(KEY) ?? systemTheme()) === 'dark' ? 'light' : 'dark'
  if (next === systemTheme()) localStorage.removeItem(KEY)
  else localStorage.setItem(KEY, next)
  applyTheme()
}
