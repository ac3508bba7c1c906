export type Direction = 'push' | 'pull'

/** Hashes of one file. Each is undefined where the file does not exist. */
export interface Hashes {
  /** On the side that is copied from: the folder, for a push. */
  source?: string
  target?: string
  /** At the last sync. */
  base?: string
}

export type Decision = 'in-step' | 'create' | 'update' | 'delete' | 'target-ahead' | 'conflict'

/** The three-way comparison. Only a target that is as the last sync left it may be changed. */
export function decide(direction: Direction, { source, target, base }: Hashes): Decision {
  if (source === target) {
    return 'in-step'
  }
  if (source === base) {
    return 'target-ahead'
  }
  if (target === undefined) {
    // A pull brings back a removed file whose document has changed, which is how a conflict ends.
    return base === undefined || direction === 'pull' ? 'create' : 'conflict'
  }
  if (target !== base) {
    return 'conflict'
  }
  return source === undefined ? 'delete' : 'update'
}
