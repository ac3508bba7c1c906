declare module '*.bin' {
  const tables: ArrayBuffer
  export default tables
}
