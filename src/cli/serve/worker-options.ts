import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Json, SharedOptions, WorkerOptions } from 'miniflare'
import { parse } from 'smol-toml'

interface WranglerConfig {
  name: string
  compatibility_date: string
  compatibility_flags: string[]
  assets: { directory: string; binding: string }
  r2_buckets: { binding: string; bucket_name: string }[]
  durable_objects: { bindings: { name: string; class_name: string }[] }
  ratelimits: { name: string; simple: { limit: number; period: 10 | 60 } }[]
}

/** Miniflare's options for the built Worker, with the bindings that `wrangler.toml` states. */
export function workerOptions(
  packageDir: string,
  settings: Record<string, Json>,
): SharedOptions & { workers: WorkerOptions[] } {
  const config = parse(
    readFileSync(join(packageDir, 'wrangler.toml'), 'utf8'),
  ) as unknown as WranglerConfig
  const bundleDir = join(packageDir, 'dist', 'worker')
  const modulesOf = (type: 'Data' | 'CompiledWasm', extension: string) =>
    readdirSync(bundleDir)
      .filter((file) => file.endsWith(extension))
      .map((file) => ({ type, path: join(bundleDir, file) }))
  const worker: WorkerOptions = {
    name: config.name,
    bindings: settings,
    serviceBindings: { [config.assets.binding]: 'assets' },
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    modulesRoot: bundleDir,
    modules: [
      { type: 'ESModule', path: join(bundleDir, 'worker.js') },
      ...modulesOf('Data', '.bin'),
      ...modulesOf('CompiledWasm', '.wasm'),
    ],
    r2Buckets: Object.fromEntries(
      config.r2_buckets.map(({ binding, bucket_name }) => [binding, bucket_name]),
    ),
    durableObjects: Object.fromEntries(
      config.durable_objects.bindings.map(({ name, class_name }) => [
        name,
        { className: class_name, useSQLite: true },
      ]),
    ),
    ratelimits: Object.fromEntries(config.ratelimits.map(({ name, simple }) => [name, { simple }])),
  }
  // Assets get their own worker, or Miniflare would put its asset router before every request.
  const assets: WorkerOptions = {
    name: 'assets',
    compatibilityDate: config.compatibility_date,
    modules: true,
    script: 'export default {}',
    assets: { directory: join(packageDir, config.assets.directory) },
  }
  // With `cf` left on, Miniflare fetches sample request data from Cloudflare.
  return { cf: false, workers: [worker, assets] }
}
