const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

let pendingRelease: NodeJS.Immediate | undefined

/** Lets brief synchronous work finish before Ctrl-C, or a signal like it, ends the process. */
export function uninterrupted(work: () => void): void {
  if (pendingRelease) {
    clearImmediate(pendingRelease)
  } else {
    for (const signal of STOP_SIGNALS) {
      process.on(signal, obey)
    }
  }
  try {
    work()
  } finally {
    // Node delivers a signal in its poll phase, and only the second turn is sure to follow one.
    pendingRelease = setImmediate(() => {
      pendingRelease = setImmediate(release)
    })
  }
}

function obey(signal: NodeJS.Signals): void {
  release()
  process.kill(process.pid, signal)
}

function release(): void {
  pendingRelease = undefined
  for (const signal of STOP_SIGNALS) {
    process.off(signal, obey)
  }
}
