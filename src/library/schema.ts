import { readSchema } from '../engine/schema/schema'
import type { Schema } from '../engine/schema/verdict'
import { jsonOf } from './json-of'
import type { SchemaOptions } from './schema-options'

export function schemaOf(given: SchemaOptions['schema']): Schema | undefined {
  if (given === undefined) {
    return undefined
  }
  // As JSON, a validator of another library could pass for a schema that allows anything.
  if (typeof given === 'object' && given !== null && 'safeParse' in given) {
    throw new TypeError('The schema must be a JSON Schema. For Zod, pass z.toJSONSchema(schema).')
  }
  return readSchema(typeof given === 'string' ? given : jsonOf(given))
}
