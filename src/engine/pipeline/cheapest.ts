import { findPath } from '../core/path'
import { isSameValue } from '../core/value'
import { isLongText } from '../formats/blocks'
import { looksPacked } from '../pack/pack'
import { applySlice } from '../slice/slice'
import { type ViewOptions, viewOf } from './options'
import { type Rendered, render } from './render'
import type { Source } from './source'
import { offersNamed } from './view'

/** For text that goes straight to a model: the form with the fewest tokens, unless the options say which. */
export function renderCheapest(source: Source, options: ViewOptions): Rendered {
  const hasBlocks =
    !options.format && !looksPacked(source.value) && findPath(source.value, isLongText)
  const pack = options.format && options.format !== 'auto' ? 'off' : 'tables'
  const view = viewOf({ pack, ...options, tokens: true }, [])
  const sliced = applySlice(source.value, view.slice)
  // As TOON an empty object is no text at all, which tells a model nothing and which providers refuse.
  const offers = isSameValue(sliced.value, {})
    ? offersNamed('json')
    : [...offersNamed(options.format ?? 'auto'), ...(hasBlocks ? offersNamed('blocks') : [])]
  return render(source, { ...view, offers: [offers] }, sliced)
}
