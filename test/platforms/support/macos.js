// Makes the built perch take this machine for a Mac, with stand-ins for Apple's ps, lsof and mount.
import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** `folder` is made. Other stand-ins may be put in it, since it is first on the PATH of `variables`. */
export function pretendMac(folder) {
  execFileSync(fileURLToPath(new URL('macos/install', import.meta.url)), [folder])
  const log = join(folder, 'programs.log')
  return {
    /** For perch's environment. */
    variables: {
      MACOS_STAND_INS: folder,
      NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'preload.cjs'))}`,
      PATH: `${folder}:${process.env.PATH}`,
    },
    /** Every program that a perch has started since the last call, as `{ by, name, args }`. */
    takeStarted() {
      const lines = readFileSync(log, 'utf8').split('\n').filter(Boolean)
      writeFileSync(log, '')
      return lines.map((line) => JSON.parse(line))
    },
    /** `slow SECONDS`, `hang`, `fail`, `cut`, `killed`, `silent` or `missing`. With none, it works again. */
    setFault(program, fault) {
      const file = join(folder, `${program}.fault`)
      if (fault) writeFileSync(file, fault)
      else rmSync(file, { force: true })
    },
    /** From now on it has only the processes that were given `variables`, and the terminals that are named here. */
    keepTo(...ttys) {
      for (const name of ['private', ...ttys.map((tty) => `pts-${basename(tty)}`)])
        writeFileSync(join(folder, name), '')
    },
    /** The programs, by name or pid, whose environment the system does not show. */
    withhold: (...programs) => writeFileSync(join(folder, 'withheld'), programs.join('\n')),
  }
}
