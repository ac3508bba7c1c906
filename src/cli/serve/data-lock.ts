import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { type AddressInfo, connect, createServer } from 'node:net'
import { join } from 'node:path'

const HOST = '127.0.0.1'
const ANSWER_WAIT_MS = 2000

/**
 * The holder listens on `port` and answers with `token`, so a lock left by a crash is seen as
 * stale.
 */
interface Lock {
  pid: number
  port: number
  token: string
  /** A copy of the folder has the lock file too, but is not in use. */
  folder: string
}

/**
 * Takes the data folder for this process. Two servers on one folder would lose each other's writes.
 */
export async function lockDataFolder(dataDir: string): Promise<void> {
  const file = join(dataDir, 'lock')
  const token = randomUUID()
  const listener = createServer((socket) => socket.on('error', () => {}).end(token)).unref()
  await once(listener.listen(0, HOST), 'listening')
  const { port } = listener.address() as AddressInfo
  const lock: Lock = { pid: process.pid, port, token, folder: realpathSync(dataDir) }

  while (!tryCreate(file, lock)) {
    const holder = readLock(file)
    if (holder?.folder === lock.folder && (await isAlive(holder))) {
      throw new Error(
        `Another server (process ${holder.pid}) is using ${dataDir}. Stop it, or choose another folder with --data.`,
      )
    }
    // Another server may have replaced the stale lock meanwhile.
    if (readLock(file)?.token === holder?.token) {
      rmSync(file, { force: true })
    }
  }
  process.once('exit', () => rmSync(file, { force: true }))
}

function tryCreate(file: string, lock: Lock): boolean {
  try {
    writeFileSync(file, JSON.stringify(lock), { flag: 'wx' })
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') {
      throw error
    }
    return false
  }
}

function readLock(file: string): Lock | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8'))
  } catch {
    return undefined
  }
}

async function isAlive({ pid, port, token }: Lock): Promise<boolean> {
  const signal = AbortSignal.timeout(ANSWER_WAIT_MS)
  const socket = connect(port, HOST)
  try {
    const [answer] = await once(socket, 'data', { signal })
    return String(answer) === token
  } catch {
    // A server that is suspended, as by Ctrl-Z, keeps its port but cannot answer.
    return signal.aborted && processExists(pid)
  } finally {
    socket.destroy()
  }
}

function processExists(pid: number): boolean {
  try {
    // Signal 0 only checks.
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
