import { vi } from 'vitest'

/** On a desktop from `openDesktop`. Without one, no window can be raised or have the keyboard. */
export async function startWindowManager(desktop) {
  desktop.start(['openbox'])
  await vi.waitFor(() => desktop.run('xdotool', 'get_num_desktops'), { timeout: 20_000, interval: 200 })
}
