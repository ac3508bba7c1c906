import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { Folder } from '../../../src/cli/memory/folder'
import { SyncRecord } from '../../../src/cli/memory/record'
import { Report } from '../../../src/cli/memory/report'
import { synchronise } from '../../../src/cli/memory/sync'
import { Problem } from '../../../src/engine/core/problem'
import { folderWith } from '../../support/command'

const VERSION = '1-0123456789ab'

afterEach(() => vi.restoreAllMocks())

/** Pulls from a client that lists these names, and returns what was printed. */
async function pull(folder, names, onRead = () => {}) {
  const printed = []
  for (const stream of [process.stdout, process.stderr]) {
    vi.spyOn(stream, 'write').mockImplementation((text) => printed.push(text))
  }
  const document = { format: 'toon', revision: 1, version: VERSION, text: 'a: 1' }
  const client = {
    list: async () => names.map((name) => ({ name, ...document })),
    read: async () => {
      onRead()
      return document
    },
  }
  const record = new SyncRecord(folder, 'http://localhost', 'team')
  await synchronise({ direction: 'pull', client, folder, record, report: new Report('pull') })
  return printed.join('')
}

test('writes nothing for a name that no document can have', async () => {
  const parent = folderWith({ 'memory/keep.txt': '' })
  const names = [
    '../out',
    join(parent, 'out'),
    'a/../../out',
    '..\\out',
    '.git/x',
    'c:x',
    '\x1b[2J',
  ]
  const printed = await pull(new Folder(join(parent, 'memory')), names)
  expect(printed.match(/invalid name/g)).toHaveLength(names.length)
  expect(printed).not.toContain('\x1b')
  expect(readdirSync(parent, { recursive: true })).toEqual(['memory', join('memory', 'keep.txt')])
})

test('leaves names that differ only in case where the disk ignores case', async () => {
  const folder = new Folder(folderWith())
  folder.ignoresCase = () => true
  const printed = await pull(folder, ['Plan', 'plan', 'Ops/a', 'ops/b', 'other'])
  expect(printed.match(/differs only in case/g)).toHaveLength(4)
  expect(folder.files()).toEqual(['other.toon'])
})

test('tells whether the disk ignores case', () => {
  const root = folderWith({ probe: '' })
  expect(new Folder(root).ignoresCase()).toBe(existsSync(join(root, 'PROBE')))
})

test('keeps a file that is saved during the pull', async () => {
  const root = folderWith()
  const file = join(root, 'a.toon')
  const printed = await pull(new Folder(root), ['a'], () => writeFileSync(file, 'mine: 1'))
  expect(printed).toContain('conflict a.toon')
  expect(readFileSync(file, 'utf8')).toBe('mine: 1')
})

test('shows progress in a long run', async () => {
  let now = 0
  vi.spyOn(Date, 'now').mockImplementation(() => now)
  const printed = await pull(new Folder(folderWith()), ['a', 'b'], () => {
    now += 5000
  })
  expect(printed).toContain('1 of 2 files')
})

test('forgets false versions before it fills a new server, in case it is killed', async () => {
  vi.spyOn(process.stdout, 'write').mockImplementation(() => true)
  const folder = new Folder(folderWith({ 'a.toon': 'a: 1' }))
  const open = () => new SyncRecord(folder, 'http://localhost', 'team')
  const old = open()
  old.versions.set('a.toon', VERSION)
  old.save()

  let recordedMeanwhile
  const client = {
    list: async () => [],
    read: () => Promise.reject(new Problem('no-such-revision', 'There is none.')),
    write: async () => {
      recordedMeanwhile = [...open().versions]
      return { version: VERSION }
    },
  }
  await synchronise({
    direction: 'push',
    client,
    folder,
    record: open(),
    report: new Report('push'),
  })
  expect(recordedMeanwhile).toEqual([])
  expect([...open().versions]).toEqual([['a.toon', VERSION]])
})
