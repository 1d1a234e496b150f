// What SQLite's errors mean for the user.
import { Failure, messageOf } from '../../model/errors.ts'

/** A fault of the store, and not of whatever was being stored. */
export class StoreFailure extends Failure {}

/** A newer perch has migrated the store, so this one must not touch it. */
export class NewerFormat extends StoreFailure {
  constructor(file: string) {
    super(`${file} ${NEWER}, and is left as it is. Upgrade perch, or start it again if you have.`)
  }
}

const NEWER = 'was written by a newer perch'
const DAMAGED = "perch's database is damaged"
const DAMAGE = /malformed|not a database|corrupt|file format|no such table|vtable constructor/i

export function damage(cause: unknown): StoreFailure {
  return new StoreFailure(`${DAMAGED}: ${messageOf(cause)}`, { cause })
}

/** Goes by the message, which is all that is left of an error from a worker. */
export function isDamage(error: unknown): boolean {
  return messageOf(error).startsWith(DAMAGED)
}

/** Goes by the message, like `isDamage`. */
export function isNewerFormat(error: unknown): boolean {
  return messageOf(error).includes(NEWER)
}

export function isBusy(error: unknown): boolean {
  return /database is locked/.test(messageOf(error))
}

export function explained(error: unknown, folder: string): Failure {
  if (error instanceof Failure) return error
  const message = messageOf(error)
  if (DAMAGE.test(message)) return damage(error)
  const advice = /disk is full|disk I\/O error|ENOSPC|EDQUOT/.test(message)
    ? '. If the disk is full, free some space: nothing is lost, and perch goes on where it stopped.'
    : /readonly|unable to open|EACCES|EPERM|EROFS|ENOTDIR|EEXIST/.test(message)
      ? '. perch needs a folder that it may write to. Make this one writable, or name another in PERCH_HOME.'
      : ''
  return new StoreFailure(`cannot use ${folder}: ${message}${advice}`, { cause: error })
}
