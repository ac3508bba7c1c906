import { ExactNumber } from '../core/number'
import { BOM } from '../core/text'
import { isContainer, type Primitive, type Value, type ValueObject } from '../core/value'
import { type Column, columnsOfEntries, columnsOfRows } from './columns'
import { Output } from './output'

const SPACE = 0x20
const COMMA = 0x2c
const HYPHEN = 0x2d
const COLON = 0x3a
const OPEN_BRACKET = 0x5b
const CLOSE_BRACKET = 0x5d
const OPEN_BRACE = 0x7b

/**
 * Lays a value out as TOON. Each method goes on from the middle of a line, and `indent` is the
 * column of the lines that it adds below.
 */
export class Writer {
  private readonly output = new Output()
  private delimiter = COMMA
  private step = 0

  document(root: Value, delimiter: string, step: number): string {
    this.delimiter = delimiter.charCodeAt(0)
    this.step = step
    this.output.begin(delimiter)
    try {
      this.root(root)
      return this.output.text()
    } finally {
      this.output.release()
    }
  }

  private root(root: Value): void {
    if (Array.isArray(root)) {
      if (root.length === 0) {
        this.output.bare('[]')
      } else {
        this.array(root, this.step, true)
      }
    } else if (isContainer(root)) {
      if (!this.keyedTable(root, this.step)) {
        this.fields(root, 0)
      }
    } else if (typeof root === 'string' && root.startsWith(BOM)) {
      // A reader would take it for the file's byte order mark.
      this.output.quoted(root)
    } else {
      this.primitive(root)
    }
  }

  /** With `sharesLine`, the first field goes on the line that is begun. */
  private fields(object: ValueObject, indent: number, sharesLine = false): void {
    // Not for-in, which V8 deoptimises again and again on objects that JSON.parse has made.
    const keys = Object.keys(object)
    const values = Object.values(object)
    for (let index = 0; index < keys.length; index++) {
      if (sharesLine && index === 0) {
        this.output.sign(SPACE)
      } else {
        this.output.line(indent)
      }
      this.field(keys[index]!, values[index] as Value, indent + this.step)
    }
  }

  private field(key: string, value: Value, indent: number): void {
    const { output } = this
    output.key(key)
    if (!isContainer(value)) {
      output.sign(COLON)
      output.sign(SPACE)
      this.primitive(value)
    } else if (!Array.isArray(value)) {
      if (!this.keyedTable(value, indent)) {
        output.sign(COLON)
        this.fields(value, indent)
      }
    } else if (value.length === 0) {
      output.bare(': []')
    } else {
      this.array(value, indent, true)
    }
  }

  private array(items: Value[], indent: number, mayBeTable: boolean): void {
    const { output } = this
    if (!items.some(isContainer)) {
      this.header(items.length, false, undefined)
      for (let index = 0; index < items.length; index++) {
        output.sign(index === 0 ? SPACE : this.delimiter)
        this.primitive(items[index] as Primitive)
      }
      return
    }
    const columns = mayBeTable ? columnsOfRows(items) : undefined
    this.header(items.length, false, columns)
    for (const item of items) {
      output.line(indent)
      if (columns) {
        this.cells(item as ValueObject, columns)
      } else {
        this.listItem(item, indent + this.step)
      }
    }
  }

  private listItem(item: Value, indent: number): void {
    const { output } = this
    output.sign(HYPHEN)
    if (!isContainer(item)) {
      output.sign(SPACE)
      this.primitive(item)
    } else if (Array.isArray(item)) {
      output.sign(SPACE)
      // A table needs a key, except at the root (spec §9.4).
      this.array(item, indent, false)
    } else {
      this.fields(item, indent, true)
    }
  }

  /** Writes nothing and returns false unless the object's entries make a table. */
  private keyedTable(object: ValueObject, indent: number): boolean {
    const columns = columnsOfEntries(object)
    if (!columns) {
      return false
    }
    const { output } = this
    const keys = Object.keys(object)
    this.header(keys.length, true, columns)
    for (const key of keys) {
      output.line(indent)
      output.key(key)
      output.sign(COLON)
      output.sign(SPACE)
      this.cells(object[key] as ValueObject, columns)
    }
    return true
  }

  private header(count: number, isKeyed: boolean, columns: Column[] | undefined): void {
    const { output } = this
    output.sign(OPEN_BRACKET)
    output.bare(String(count))
    if (isKeyed) {
      output.sign(COLON)
    }
    if (this.delimiter !== COMMA) {
      output.sign(this.delimiter)
    }
    output.sign(CLOSE_BRACKET)
    if (columns) {
      this.columnNames(columns)
    }
    output.sign(COLON)
  }

  private columnNames(columns: Column[]): void {
    const { output } = this
    for (const [index, { name, group }] of columns.entries()) {
      output.sign(index === 0 ? OPEN_BRACE : this.delimiter)
      output.key(name)
      if (group) {
        this.columnNames(group)
      }
    }
    // Not `sign`: any number of groups may close at once.
    output.bare('}')
  }

  private cells(row: ValueObject, columns: Column[]): void {
    for (let index = 0; index < columns.length; index++) {
      const { name, group } = columns[index]!
      if (index > 0) {
        this.output.sign(this.delimiter)
      }
      if (group) {
        this.cells(row[name] as ValueObject, group)
      } else {
        this.primitive(row[name] as Primitive)
      }
    }
  }

  private primitive(value: Primitive): void {
    if (typeof value === 'string') {
      this.output.string(value)
    } else if (value instanceof ExactNumber) {
      this.output.bare(value.text)
    } else {
      const isWritable = typeof value === 'boolean' || Number.isFinite(value)
      this.output.bare(isWritable ? String(value) : 'null')
    }
  }
}
