import { expect, test } from 'vitest'
import { prefixOf } from '../../../../src/surfaces/web/page/tab-names.ts'

test.each([
  [
    ['/code/shop', '/code/blog'],
    ['', ''],
  ],
  [
    ['/code/shop', '/code/work/shop'],
    ['code/', 'work/'],
  ],
  [
    ['/a/src/shop', '/b/src/shop', '/c/shop'],
    ['a/src/', 'b/src/', 'c/'],
  ],
  [
    ['/shop', '/src/shop', '/a/src/shop'],
    ['/', 'src/', 'a/src/'],
  ],
  [
    ['C:\\shop', 'D:\\shop'],
    ['C:/', 'D:/'],
  ],
])('%j are told apart by %j', (paths, prefixes) => {
  const tabs = paths.map((path) => ({ path, project: path.slice(-4) }))
  expect(tabs.map((tab) => prefixOf(tab, tabs))).toEqual(prefixes)
})
