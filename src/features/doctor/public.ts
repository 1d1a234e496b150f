export { selftest } from './selftest.ts'
export { trySystem } from './system/system.ts'
