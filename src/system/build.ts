// A build is named `VERSION+TIME`. A process loads files from its package for as long as it runs, so it must notice
// when another build has taken their place.

import { join } from 'node:path'
import { Outdated } from '../model/errors.ts'
import { string } from '../model/json.ts'
import type { Environment } from './environment.ts'
import { readObject } from './files.ts'

export class PackageChanged extends Outdated {
  constructor() {
    super('this perch was upgraded, rebuilt or removed while it ran. Start it again.')
  }
}

/** Undefined while the folder is being replaced, and when it is gone. */
export function buildIn(bundle: string | undefined): string | undefined {
  return bundle && string(readObject(join(bundle, 'build.json'))?.build)
}

export function isPackageChanged({ bundle, build }: Environment): boolean {
  return build !== undefined && buildIn(bundle) !== build
}

/** By version, then by the time of building. Of two builds only one is the later, so they never replace each other in turn. */
export function isLaterBuild(one: string, other: string): boolean {
  const rank = (build: string): string =>
    build
      .replace(/^([\d.]+)\+/, '$1~+') // A release follows its pre-releases.
      .replace(/\d+/g, (digits) => digits.padStart(16, '0'))
  return rank(one) > rank(other)
}
