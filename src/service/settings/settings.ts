import { createHash } from 'node:crypto'
import { z } from 'zod'
import { readSetting } from './setting'
import { readUpstreams, type Upstream } from './upstreams'

export const KEY_PREFIX = 'tek_'

const apiKey = z.strictObject({
  name: z.string().min(1).max(100),
  key: z.string().regex(/^tek_[!-~]+$/, `must begin with ${KEY_PREFIX} and hold no spaces`),
  spaces: z.record(z.string(), z.enum(['read', 'write'])).default({}),
  upstreams: z.array(z.string()).default([]),
})

const apiKeys = z
  .array(apiKey)
  .refine(
    (keys) => new Set(keys.map(({ key }) => key)).size === keys.length,
    'must not hold one key twice',
  )

const origin = z
  .string()
  .regex(/^(\*|[a-z][a-z\d+.-]*:\/\/[^/\s]+)$/, 'must be an origin such as https://app.example')

export type ApiKey = Omit<z.output<typeof apiKey>, 'key'> & { id: string }

export interface Settings {
  /** By the key's digest, so that the time a look-up takes tells nothing of any key. */
  keys: Map<string, ApiKey>
  upstreams: Map<string, Upstream>
  publicConvert: boolean
  corsOrigins: string[]
}

export function readSettings(env: Record<string, unknown>): Settings {
  const keys = readSetting('API_KEYS', env.API_KEYS, apiKeys) ?? []
  // A list of origins may be JSON or simply separated by commas.
  const origins = typeof env.CORS_ORIGINS === 'string' && !env.CORS_ORIGINS.trim().startsWith('[')
  return {
    keys: new Map(
      keys.map(({ key, ...rights }) => [digestOf(key), { ...rights, id: digestOf(key) }]),
    ),
    upstreams: readUpstreams(env),
    publicConvert:
      readSetting('PUBLIC_CONVERT', env.PUBLIC_CONVERT, z.boolean('must be true or false')) ?? true,
    corsOrigins:
      readSetting(
        'CORS_ORIGINS',
        origins ? String(env.CORS_ORIGINS).match(/[^\s,]+/g) : env.CORS_ORIGINS,
        z.array(origin),
      ) ?? [],
  }
}

export function digestOf(key: string): string {
  return createHash('sha256').update(key).digest('base64')
}
