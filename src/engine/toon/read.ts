import { Problem } from '../core/problem'
import { placeOf } from '../core/text'
import type { Value } from '../core/value'
import { explainFault } from './explain'
import type { Fault } from './fault'
import { Reader } from './reader'
import type { ReadOptions } from './scopes'

/** Reads a TOON document, refusing it at its first fault. */
export function readToon(text: string, options?: ReadOptions): Value {
  const refuse = (fault: Fault): never => {
    throw new Problem('invalid-toon', explainFault(fault, text), placeOf(text, fault.start))
  }
  return new Reader(text, refuse, options).document()
}
