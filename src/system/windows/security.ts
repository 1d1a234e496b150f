// Whose a process is, and files that only this user can open. Windows ignores a file's mode: what is new takes its
// folder's access list, which outside the user's profile usually lets every user in.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join, sep, toNamespacedPath } from 'node:path'
import { Failure, ProbeFailed } from '../../model/errors.ts'
import { library, memory, withHandle } from './api.ts'

const advapi = library('advapi32.dll', {
  openToken: 'int OpenProcessToken(intptr_t process, uint32_t access, void *token)',
  readToken: 'int GetTokenInformation(intptr_t token, int kind, void *into, uint32_t size, void *used)',
  parse: 'int ConvertStringSecurityDescriptorToSecurityDescriptorW(str16 text, uint32_t v, void *into, void *size)',
  protect: 'int SetFileSecurityW(str16 path, uint32_t parts, uintptr_t descriptor)',
})
const kernel = library('kernel32.dll', {
  create:
    'intptr_t CreateFileW(str16 path, uint32_t access, uint32_t share, void *security, uint32_t how, uint32_t flags, void *like)',
  free: 'intptr_t LocalFree(uintptr_t memory)',
})

const THIS_PROCESS = -1
const INVALID_HANDLE = -1
const TOKEN_QUERY = 8
const TOKEN_USER = 1
const CREATE_NEW = 1
const PROTECTED_DACL = 0x8000_0004
/** A TOKEN_USER is followed by the SID that it points to. */
const SID_AT = 16

/** The SID of a process's user, such as `S-1-5-18`. Undefined where Windows withholds it. */
export function userOf(process: number): string | undefined {
  const [token, user] = [memory(8), memory(128)]
  if (!advapi.openToken(process, TOKEN_QUERY, token)) return undefined
  const handle = token.readBigInt64LE()
  if (!withHandle(handle, () => advapi.readToken(handle, TOKEN_USER, user, user.length, memory(4)))) return undefined
  const sid = user.subarray(SID_AT)
  const parts = Array.from({ length: sid.readUInt8(1) }, (_, index) => sid.readUInt32LE(8 + 4 * index))
  return ['S', sid.readUInt8(0), sid.readUIntBE(2, 6), ...parts].join('-')
}

export function ownUser(): string {
  const user = userOf(THIS_PROCESS)
  if (!user) throw new ProbeFailed('Windows did not say which user this is')
  return user
}

/** As in a profile: the user, the system and administrators, with nothing inherited from above. */
function withPrivateList<Result>(inheritance: string, use: (descriptor: bigint) => Result): Result {
  const entries = [ownUser(), 'SY', 'BA'].map((who) => `(A;${inheritance};FA;;;${who})`)
  const pointer = memory(8)
  if (!advapi.parse(`D:P${entries.join('')}`, 1, pointer, null)) throw new Failure('Windows refused an access list')
  try {
    return use(pointer.readBigUInt64LE())
  } finally {
    kernel.free(pointer.readBigUInt64LE())
  }
}

/** One that already holds something keeps its access list, as does a drive that has none. */
export function makePrivateFolder(folder: string, profile: string): void {
  // A profile is private already.
  if (folder.toLowerCase().startsWith(join(profile, sep).toLowerCase())) return
  mkdirSync(folder, { recursive: true })
  if (readdirSync(folder).length > 0) return
  withPrivateList('OICI', (descriptor) => advapi.protect(toNamespacedPath(folder), PROTECTED_DACL, descriptor))
}

/** It is private from its first moment, whatever its folder allows. */
export function writePrivateFile(path: string, text: string): void {
  rmSync(path, { force: true })
  const file = withPrivateList('', (descriptor) => {
    const attributes = memory(24)
    attributes.writeUInt32LE(attributes.length)
    attributes.writeBigUInt64LE(descriptor, 8)
    return kernel.create(toNamespacedPath(path), 0, 0, attributes, CREATE_NEW, 0, null)
  })
  if (file === INVALID_HANDLE) throw new Failure(`cannot create ${path}`)
  withHandle(file, () => writeFileSync(path, text, { flag: 'r+' }))
}
