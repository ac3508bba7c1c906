/** The build gives such a file as its text. */
declare module '*.toon' {
  const text: string
  export default text
}
