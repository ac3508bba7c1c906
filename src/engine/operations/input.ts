import type { FormatName } from '../formats/formats'

/** The text that an operation works on, whichever host it came through. */
export interface Input {
  text: string
  /** The format that it came labelled as, such as by a media type. The option `from` wins. */
  label?: FormatName
}
