import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { MiniflareOptions, WorkerOptions } from 'miniflare'
import { parse } from 'smol-toml'

interface WranglerConfig {
  name: string
  compatibility_date: string
  compatibility_flags: string[]
  r2_buckets: { binding: string; bucket_name: string }[]
  durable_objects: { bindings: { name: string; class_name: string }[] }
  ratelimits: { name: string; simple: { limit: number; period: 10 | 60 } }[]
}

/** Miniflare's options for the built Worker. They come from `wrangler.toml`, the one place that states the bindings. */
export function workerOptions(packageDir: string): MiniflareOptions & WorkerOptions {
  const config = parse(readFileSync(join(packageDir, 'wrangler.toml'), 'utf8')) as unknown as WranglerConfig
  const bundleDir = join(packageDir, 'dist', 'worker')
  const tables = readdirSync(bundleDir).filter((file) => file.endsWith('.bin'))
  return {
    name: config.name,
    // Otherwise Miniflare fetches sample request data from Cloudflare.
    cf: false,
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    modulesRoot: bundleDir,
    modules: [
      { type: 'ESModule', path: join(bundleDir, 'worker.js') },
      ...tables.map((file) => ({ type: 'Data' as const, path: join(bundleDir, file) })),
    ],
    r2Buckets: Object.fromEntries(config.r2_buckets.map(({ binding, bucket_name }) => [binding, bucket_name])),
    durableObjects: Object.fromEntries(
      config.durable_objects.bindings.map(({ name, class_name }) => [name, { className: class_name, useSQLite: true }]),
    ),
    ratelimits: Object.fromEntries(config.ratelimits.map(({ name, simple }) => [name, { simple }])),
  }
}
