// The entry `toon-edge/memory`. It needs only `fetch`, and loads none of the engine.
export { Problem } from '../../engine/core/problem'
export * from './client'
export type { MemoryOptions, ServerOptions } from './connection'
export * from './tool'
