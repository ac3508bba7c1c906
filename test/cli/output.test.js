import { spawnSync } from 'node:child_process'
import { chmodSync, chownSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CLI, folderWith, toonEdge } from '../support/command'

const IS_ROOT = process.getuid?.() === 0
const read = (folder, name) => readFileSync(join(folder, name), 'utf8')
const writeTo = (cwd, file) => toonEdge(['encode', '-o', file], { cwd, input: '{"a":1}' })

/** Runs a script in which `te` is the command. */
function shell(cwd, script) {
  const args = ['-c', `te() { "$NODE" "$CLI" "$@"; }; ${script}`]
  const env = { ...process.env, NODE: process.execPath, CLI }
  return spawnSync('sh', args, { cwd, env, encoding: 'utf8' })
}

test.each(['te encode in.toon', 'te validate --fix < in.toon'])(
  '%s fails if its stdout is a file that cannot hold it all',
  (command) => {
    const cwd = folderWith({ 'in.toon': `a: ${'x'.repeat(10_000)}\n` })
    expect(shell(cwd, `trap '' XFSZ; ulimit -f 4; ${command} > out.toon`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Cannot write the whole output'),
    })
  },
)

test.each(['-o /dev/stdout >> log', '-o /dev/fd/3 3>> log'])('%s adds to the log', (target) => {
  const cwd = folderWith({ 'in.json': '{"a":1}', log: 'earlier\n' })
  shell(cwd, `te encode in.json ${target}`)
  expect(read(cwd, 'log')).toBe('earlier\na: 1\n')
})

test('a link whose target is missing is written through', () => {
  const cwd = folderWith()
  symlinkSync('target', join(cwd, 'link'))
  writeTo(cwd, 'link')
  expect(read(cwd, 'target')).toBe('a: 1\n')
})

test('a file may have the longest name that the system allows', () => {
  const cwd = folderWith()
  writeTo(cwd, 'n'.repeat(255))
  expect(readdirSync(cwd)).toEqual(['n'.repeat(255)])
})

test('a path through a file is a wrong call, in plain words', () => {
  expect(writeTo(folderWith({ file: '' }), 'file/out')).toMatchObject({
    status: 2,
    stderr: 'toon-edge: Cannot write file/out: its path takes a file for a folder.\n',
  })
})

test('a name that promises another format gets a note', () => {
  const cwd = folderWith()
  expect(writeTo(cwd, 'out.csv').stderr).toContain('for csv, use --format csv')
  expect(writeTo(cwd, 'out.toon').stderr).toBe('')
})

test.runIf(IS_ROOT)("root's write leaves the file with its owner", () => {
  const cwd = folderWith({ out: 'old' })
  chownSync(join(cwd, 'out'), 1234, 5678)
  writeTo(cwd, 'out')
  expect(statSync(join(cwd, 'out'))).toMatchObject({ uid: 1234, gid: 5678, size: 5 })
})

test.skipIf(IS_ROOT)('a read-only file is not replaced', () => {
  const cwd = folderWith({ out: 'old' })
  chmodSync(join(cwd, 'out'), 0o444)
  expect(writeTo(cwd, 'out').status).toBe(1)
  expect(read(cwd, 'out')).toBe('old')
})

test('Ctrl-C during a write stops the command, and leaves no temporary file', () => {
  const cwd = folderWith({
    'interrupt.cjs': `
      const fs = require('node:fs')
      const { fsyncSync } = fs
      fs.fsyncSync = (descriptor) => {
        process.kill(process.pid, 'SIGINT')
        fsyncSync(descriptor)
      }`,
  })
  const args = ['--require', './interrupt.cjs', CLI, 'encode', '-o', 'out']
  expect(spawnSync(process.execPath, args, { cwd, input: '{"a":1}' }).signal).toBe('SIGINT')
  expect(readdirSync(cwd).sort()).toEqual(['interrupt.cjs', 'out'])
  expect(read(cwd, 'out')).toBe('a: 1\n')
})
