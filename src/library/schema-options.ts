export interface SchemaOptions {
  /** A JSON Schema of draft 7 or 2020-12 that the data must fit, or its JSON text. */
  schema?: object | boolean | string
}
