// Tells the user when a session needs them.
import type { Feature } from '../feature.ts'

export const notify: Feature = {
  extension: () => import('./extension.ts'),
  service: () => import('./service.ts'),
}
