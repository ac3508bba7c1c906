import { parsePattern, type Term, type Test } from './pattern-syntax'
import type { Steps } from './steps'

/** For all the patterns of one schema together. `a{1000}` takes a thousand. */
const MAX_STATES = 100_000
/** A state is much cheaper to visit than a subschema. */
const STEPS_PER_VISIT = 0.25

/** A state of the automaton. One that leads nowhere accepts. */
interface State {
  next: State[]
  consumes?: Test
  requires?: Test
  look?: { start: State; isBehind: boolean; isNegated: boolean }
  /** The last round in which it was reached. */
  round: number
}

/** A regular expression that is matched without backtracking. */
export interface Pattern {
  source: string
  test(text: string, steps: Steps): boolean
}

/** Compiles the patterns of one schema to automata, by Thompson's construction. */
export class Patterns {
  private readonly compiled = new Map<string, Pattern>()
  private stateCount = 0
  private lastRound = 0

  /** @throws {SyntaxError} With the reason that the pattern cannot be used. */
  compile(source: string): Pattern {
    let pattern = this.compiled.get(source)
    if (!pattern) {
      const start = this.build(parsePattern(source), this.state([]), false)
      const test = (text: string, steps: Steps): boolean => {
        steps.take(text.length * STEPS_PER_VISIT)
        return this.run(start, Array.from(text), 0, 'search', steps)
      }
      pattern = { source, test }
      this.compiled.set(source, pattern)
    }
    return pattern
  }

  private state(next: State[], { consumes, requires, look }: Partial<State> = {}): State {
    if (++this.stateCount > MAX_STATES) {
      throw new SyntaxError(
        `the schema's patterns need more than ${MAX_STATES.toLocaleString('en')} states`,
      )
    }
    return { next, consumes, requires, look, round: 0 }
  }

  /** The state that matches `term` and then goes on to `next`. */
  private build(term: Term, next: State, isBackward: boolean): State {
    switch (term.kind) {
      case 'character':
        return this.state([next], { consumes: term.test })
      case 'boundary':
        return this.state([next], { requires: term.test })
      case 'look': {
        const { isBehind, isNegated } = term
        const start = this.build(term.term, this.state([]), isBehind)
        return this.state([next], { look: { start, isBehind, isNegated } })
      }
      case 'choice': {
        const prepend = (rest: State, part: Term): State => this.build(part, rest, isBackward)
        return this.state(
          term.options.map((parts) =>
            (isBackward ? parts : parts.toReversed()).reduce(prepend, next),
          ),
        )
      }
      case 'repeat':
        return this.buildRepeat(term, next, isBackward)
    }
  }

  private buildRepeat(
    { term, min, max }: Term & { kind: 'repeat' },
    next: State,
    isBackward: boolean,
  ): State {
    let start = this.state([next])
    if (max === Infinity) {
      start.next.push(this.build(term, start, isBackward))
    } else {
      for (let count = min; count < max; count++) {
        start = this.state([next, this.build(term, start, isBackward)])
      }
    }
    for (let count = 0; count < min; count++) {
      start = this.build(term, start, isBackward)
    }
    return start
  }

  /** Follows every path at once, so that each state is visited once for each character. */
  private run(
    start: State,
    characters: string[],
    from: number,
    mode: 'search' | 'ahead' | 'behind',
    steps: Steps,
  ): boolean {
    const isBackward = mode === 'behind'
    let reached = [start]
    for (let at = from; reached.length > 0; at += isBackward ? -1 : 1) {
      const round = ++this.lastRound
      const following = mode === 'search' && at < characters.length ? [start] : []
      for (let state = reached.pop(); state; state = reached.pop()) {
        steps.take(STEPS_PER_VISIT)
        if (state.round === round) {
          continue
        }
        state.round = round
        if (state.next.length === 0) {
          return true
        }
        if (state.consumes) {
          if (state.consumes(characters, isBackward ? at - 1 : at)) {
            following.push(state.next[0]!)
          }
        } else if (this.mayPass(state, characters, at, steps)) {
          reached.push(...state.next)
        }
      }
      reached = following
    }
    return false
  }

  private mayPass(
    { look, requires }: State,
    characters: string[],
    at: number,
    steps: Steps,
  ): boolean {
    if (!look) {
      return requires?.(characters, at) ?? true
    }
    const mode = look.isBehind ? 'behind' : 'ahead'
    return this.run(look.start, characters, at, mode, steps) !== look.isNegated
  }
}
