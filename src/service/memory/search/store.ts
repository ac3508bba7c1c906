import { md5 } from '../storage/bucket'
import type { Passage } from './passages'
import { snippetOf } from './snippet'
import { FTS_TOKENIZER, indexedText, matchQuery } from './terms'

/** Raise this when the tables, the passages or the terms change. Every index is then rebuilt. */
const INDEX_VERSION = 1
const PLACE_WEIGHT = 0.5
const MAX_LISTED_UNREADABLE = 20

const TABLES = ['documents', 'marks', 'passages', 'terms']
// Without secure-delete, FTS5 keeps a deleted row's words until it next merges its segments.
const SCHEMA = `
  CREATE TABLE documents (doc TEXT PRIMARY KEY, etag TEXT NOT NULL, unreadable INTEGER NOT NULL);
  CREATE INDEX unreadable_documents ON documents (doc) WHERE unreadable;
  CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, doc TEXT UNIQUE, expected TEXT, expires INTEGER NOT NULL
  );
  CREATE TABLE passages (id INTEGER PRIMARY KEY, doc TEXT, digest TEXT, ref TEXT, text TEXT);
  CREATE INDEX passages_by_doc ON passages (doc);
  CREATE VIRTUAL TABLE terms USING fts5 (place, text, tokenize = "${FTS_TOKENIZER}");
  INSERT INTO terms (terms, rank) VALUES ('secure-delete', 1);
`

export type Hit = { ref: string; snippet: string }

/** Says that a document must be read again before a search. */
export type Mark = {
  /** Rises with each mark, so that clearing one never clears a later one. */
  id: number
  doc: string
  /** The etag that a write under way will give it; null for a delete. */
  expected: string | null
  /** When to stop waiting for that write. */
  expires: number
}

/** The SQLite tables of one space's index. */
export class IndexStore {
  private readonly sql: SqlStorage

  constructor(private readonly storage: DurableObjectStorage) {
    this.sql = storage.sql
    if (storage.kv.get('version') !== INDEX_VERSION) {
      this.reset()
    }
  }

  private reset(): void {
    this.storage.transactionSync(() => {
      for (const table of TABLES) {
        this.sql.exec(`DROP TABLE IF EXISTS ${table}`)
      }
      this.sql.exec(SCHEMA)
      this.storage.kv.delete('listing')
      this.storage.kv.put('version', INDEX_VERSION)
    })
  }

  /** When the space was last listed to its end, what that found, and the `missed` marker then. */
  get listing(): Listing | undefined {
    return this.storage.kv.get('listing')
  }

  set listing(listing: Listing) {
    this.storage.kv.put('listing', listing)
  }

  markChanging(doc: string, expected: string | null, expires: number): void {
    const query = 'REPLACE INTO marks (doc, expected, expires) VALUES (?, ?, ?)'
    this.sql.exec(query, doc, expected, expires)
  }

  /** Keeps the mark of a write that is under way. */
  markStale(doc: string): void {
    this.sql.exec('INSERT OR IGNORE INTO marks (doc, expires) VALUES (?, 0)', doc)
  }

  /** Oldest first. */
  marks(prefix: string): Mark[] {
    const query = 'SELECT * FROM marks WHERE instr(doc, ?) = 1 ORDER BY id'
    return this.sql.exec<Mark>(query, prefix).toArray()
  }

  clearMark({ id }: Mark): void {
    this.sql.exec('DELETE FROM marks WHERE id = ?', id)
  }

  documentNames(): string[] {
    const rows = this.sql.exec<{ doc: string }>('SELECT doc FROM documents')
    return Array.from(rows, ({ doc }) => doc)
  }

  etagOf(doc: string): string | undefined {
    const query = 'SELECT etag FROM documents WHERE doc = ?'
    return this.sql.exec<{ etag: string }>(query, doc).toArray()[0]?.etag
  }

  /** `passages` is undefined for a file that cannot be read. */
  put(doc: string, etag: string, passages: Iterable<Passage> | undefined): void {
    this.storage.transactionSync(() => {
      this.replacePassages(doc, passages ?? [])
      this.sql.exec('REPLACE INTO documents VALUES (?, ?, ?)', doc, etag, passages ? 0 : 1)
    })
  }

  remove(doc: string): void {
    this.storage.transactionSync(() => {
      this.replacePassages(doc, [])
      this.sql.exec('DELETE FROM documents WHERE doc = ?', doc)
    })
  }

  /** Only what differs is written, so an append to a long journal costs one passage. */
  private replacePassages(doc: string, passages: Iterable<Passage>): void {
    const query = 'SELECT digest, id FROM passages WHERE doc = ?'
    const outdated = new Map(this.sql.exec(query, doc).raw<[string, number]>())
    for (const { ref, place, text } of passages) {
      const digest = md5(JSON.stringify([ref, place, text]))
      if (outdated.delete(digest)) {
        continue
      }
      this.sql.exec('INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)', doc, digest, ref, text)
      this.sql.exec(
        'INSERT INTO terms (rowid, place, text) VALUES (last_insert_rowid(), ?, ?)',
        indexedText(place),
        indexedText(text),
      )
    }
    for (const id of outdated.values()) {
      this.sql.exec('DELETE FROM terms WHERE rowid = ?', id)
      this.sql.exec('DELETE FROM passages WHERE id = ?', id)
    }
  }

  /** Best first, by BM25. */
  hits(question: string, prefix: string, limit: number): Hit[] {
    const match = matchQuery(question)
    if (!match) {
      return []
    }
    const rows = this.sql.exec<{ ref: string; text: string }>(
      `SELECT ref, passages.text FROM terms JOIN passages ON passages.id = terms.rowid
       WHERE terms MATCH ? AND instr(doc, ?) = 1
       ORDER BY bm25(terms, ${PLACE_WEIGHT}, 1), ref LIMIT ?`,
      match,
      prefix,
      limit,
    )
    return Array.from(rows, ({ ref, text }) => ({ ref, snippet: snippetOf(text, question) }))
  }

  unreadable(prefix: string): string[] {
    const rows = this.sql.exec<{ doc: string }>(
      'SELECT doc FROM documents WHERE unreadable AND instr(doc, ?) = 1 ORDER BY doc LIMIT ?',
      prefix,
      MAX_LISTED_UNREADABLE,
    )
    return Array.from(rows, ({ doc }) => doc)
  }
}

export interface Listing {
  startedAt: number
  objects: number
  missed: string | null
}
