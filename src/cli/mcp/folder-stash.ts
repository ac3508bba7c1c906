import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { PendingStash } from '../../engine/tool-results/shrink'
import type { StashedResult } from '../../engine/tool-results/stash/handle'
import {
  entriesToRemove,
  isExpired,
  type StashEntry,
  type StashStore,
} from '../../service/stash/stash'

const OWNER_ONLY = { folder: 0o700, file: 0o600 }

/**
 * Stashed results as files, which several wrappers may share. A file's time is when it was last
 * seen.
 */
export class FolderStash implements StashStore {
  readonly owner = 'local'
  private readonly folder: string

  constructor(dataDir: string) {
    this.folder = join(dataDir, 'stash')
    void this.sweep()
  }

  async keep({ handle, budget, text }: PendingStash): Promise<void> {
    const file = this.fileOf(handle)
    const now = new Date()
    const isStored = await utimes(file, now, now).then(
      () => true,
      () => false,
    )
    if (isStored) {
      return
    }
    await mkdir(this.folder, { recursive: true, mode: OWNER_ONLY.folder })
    // Another wrapper must never read half of it.
    const temporary = `${file}.${process.pid}.tmp`
    await writeFile(temporary, JSON.stringify({ budget, text: text() }), { mode: OWNER_ONLY.file })
    await rename(temporary, file)
    void this.sweep()
  }

  async load(handle: string): Promise<StashedResult | undefined> {
    const entry = await this.entryOf(`${handle}.json`)
    if (!entry || isExpired(entry)) {
      return undefined
    }
    return { handle, ...JSON.parse(await readFile(this.fileOf(handle), 'utf8')) }
  }

  private fileOf(handle: string): string {
    return join(this.folder, `${handle}.json`)
  }

  private async entryOf(name: string): Promise<StashEntry | undefined> {
    const file = await stat(join(this.folder, name)).catch(() => undefined)
    return file && { name, bytes: file.size, seenAt: file.mtimeMs }
  }

  private async sweep(): Promise<void> {
    try {
      const names = (await readdir(this.folder)).filter((name) => name.startsWith('res_'))
      const entries = await Promise.all(names.map((name) => this.entryOf(name)))
      for (const name of entriesToRemove(entries.filter((entry) => entry !== undefined))) {
        await rm(join(this.folder, name), { force: true })
      }
    } catch {
      // There is no folder yet, or the next sweep will do it.
    }
  }
}
