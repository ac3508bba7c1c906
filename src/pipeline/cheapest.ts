import { type ViewOptions, viewOf } from './options'
import { type Rendered, render } from './render'
import type { Source } from './source'
import { offersNamed } from './view'

/** For text that goes straight to a model: the form with the fewest tokens, unless the options say which. */
export function renderCheapest(source: Source, options: ViewOptions): Rendered {
  const offers = offersNamed(options.format ?? 'auto')
  return render(source, viewOf({ pack: 'tables', ...options, tokens: true }, [offers]))
}
