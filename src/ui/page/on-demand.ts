import { useEffect, useState } from 'preact/hooks'

export interface OnDemand<Module> {
  /** Undefined until it has loaded, and null if it could not be. */
  current: Module | null | undefined
  /** A hook that starts the load, and draws the component again when that ends. */
  use(isWanted?: boolean): Module | null | undefined
}

/** A script that the page's first load leaves out. */
export function onDemand<Module>(load: () => Promise<Module>): OnDemand<Module> {
  let loading: Promise<void> | undefined
  const script: OnDemand<Module> = {
    current: undefined,
    use(isWanted = true) {
      const [, setEnded] = useState(false)
      const isAwaited = isWanted && script.current === undefined
      if (isAwaited) {
        loading ??= load()
          .catch(() => null)
          .then((module) => {
            script.current = module
          })
      }
      useEffect(() => {
        if (isAwaited) void loading?.then(() => setEnded(true))
      }, [isAwaited])
      return script.current
    },
  }
  return script
}
