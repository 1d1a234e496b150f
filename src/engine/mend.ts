// A damaged database is repaired by whichever process meets the damage.
import { dataFolder, type Environment } from '../system/environment.ts'

export async function repairStore(env: Environment, tell: (message: string) => void): Promise<void> {
  const aside = await (await import('./store/repair.ts')).repair(dataFolder(env))
  if (aside) tell(`the database was damaged. What could be read is in a new one, and the old one is kept in ${aside}`)
}
