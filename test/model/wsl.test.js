import fc from 'fast-check'
import { expect, test } from 'vitest'
import { comparable } from '../../src/model/paths.ts'
import { drivesIn, moved, toLinux, toWindows } from '../../src/model/wsl.ts'

const LAYOUT = { drives: drivesIn('/mnt'), share: '\\\\wsl.localhost\\Ubuntu' }

test.each([
  ['C:\\Users\\Zoë Ng\\shop', '/mnt/c/Users/Zoë Ng/shop'],
  ['D:\\', '/mnt/d'],
  ['\\\\wsl.localhost\\Ubuntu\\home\\me\\shop', '/home/me/shop'],
  ['\\\\wsl.localhost\\Ubuntu\\mnt\\cache', '/mnt/cache'],
  ['\\\\wsl.localhost\\Ubuntu\\a\uf03ab\uf05cc', '/a:b\\c'],
])('%s is %s', (windows, linux) => {
  expect(toLinux(LAYOUT, windows)).toBe(linux)
  expect(toWindows(LAYOUT, linux)).toBe(windows)
})

test.each([
  ['c:/Users/me', '/mnt/c/Users/me'],
  ['\\\\?\\C:\\Users\\me', '/mnt/c/Users/me'],
  ['\\\\wsl$\\ubuntu\\home', '/home'],
  ['\\\\?\\UNC\\wsl.localhost\\Ubuntu\\home', '/home'],
  ['\\\\wsl.localhost\\Ubuntu-22.04\\home', undefined],
  ['\\\\server\\share\\shop', undefined],
  ['C:shop', undefined],
])('%s is spelled %s in Linux', (windows, linux) => {
  expect(toLinux(LAYOUT, windows)).toBe(linux)
})

test('every Linux path comes back from Windows as it was', () => {
  const name = fc.string({ unit: 'grapheme-ascii', minLength: 1 }).filter((each) => !each.includes('/'))
  const paths = fc.tuple(fc.constantFrom('', '/mnt/c', '/mnt'), fc.array(name, { minLength: 1, maxLength: 4 }))
  const comesBack = ([top, names]) => {
    const path = [top, ...names].join('/')
    expect(toLinux(LAYOUT, toWindows(LAYOUT, path))).toBe(path)
  }
  fc.assert(fc.property(paths, comesBack), { seed: 17 })
})

test("a distribution's two names on Windows are one place", () => {
  expect(comparable('\\\\wsl$\\Ubuntu\\home')).toBe(comparable('\\\\wsl.localhost\\ubuntu\\home'))
})

test('only a path below the folder moves with it', () => {
  expect(moved('/home/me/shop/src/a.ts', '/home/me/shop', 'C:\\shop')).toBe('C:\\shop\\src\\a.ts')
  expect(moved('c:\\shop\\src\\a.ts', 'C:\\shop', '/mnt/c/shop')).toBe('/mnt/c/shop/src/a.ts')
  expect(moved('/home/me/shopping', '/home/me/shop', 'C:\\shop')).toBe('/home/me/shopping')
})
