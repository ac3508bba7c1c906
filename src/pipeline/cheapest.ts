import { findPath } from '../core/path'
import { isSameValue } from '../core/value'
import { isLongText } from '../formats/blocks'
import { looksPacked } from '../pack/pack'
import { applySlice } from '../slice/slice'
import { sliceOf, type ViewOptions, viewOf } from './options'
import { type Rendered, render } from './render'
import type { Source } from './source'
import { offersNamed } from './view'

/** For text that goes straight to a model: the form with the fewest tokens, unless the options say which. */
export function renderCheapest(source: Source, options: ViewOptions): Rendered {
  const hasBlocks = !options.format && !looksPacked(source.value) && findPath(source.value, isLongText)
  // As TOON an empty object is no text at all, which tells a model nothing and which providers refuse.
  const isEmpty = isSameValue(applySlice(source.value, sliceOf(options)).value, {})
  const offers = isEmpty
    ? offersNamed('json')
    : [...offersNamed(options.format ?? 'auto'), ...(hasBlocks ? offersNamed('blocks') : [])]
  return render(
    source,
    viewOf({ pack: options.format && options.format !== 'auto' ? 'off' : 'tables', ...options, tokens: true }, [
      offers,
    ]),
  )
}
