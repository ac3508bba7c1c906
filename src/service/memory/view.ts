import { digestOfJson } from '../../engine/core/digest'
import { sliceOptions, type ViewOptions, viewOf } from '../../engine/pipeline/options'
import { type Rendered, render } from '../../engine/pipeline/render'
import type { Offer } from '../../engine/pipeline/view'
import type { Content } from './content'
import { lensOf } from './lenses'

export type DocumentOptions = ViewOptions & { lens?: string }

/** Undefined for the stored bytes; else what tells this form of a revision from every other. */
export function variantOf(
  { tokens: _tokens, ...options }: DocumentOptions,
  offers: Offer[][],
): string | undefined {
  const reshapes = Object.keys(options).some(
    (name) => name in sliceOptions || ['lens', 'delimiter', 'indent'].includes(name),
  )
  const [first = []] = offers
  if (!reshapes && first.length === 1 && first[0]!.format === 'toon') {
    return undefined
  }
  return digestOfJson([options, first.map(({ mediaType }) => mediaType)], 10)
}

export function renderDocument(
  content: Content,
  options: DocumentOptions,
  offers: Offer[][],
): Rendered {
  const { baseline } = content
  if (variantOf(options, offers) === undefined) {
    const { tokenizer, counts } = viewOf(options, offers)
    const savings = counts
      ? { tokens: baseline(tokenizer.name), baseline: baseline(tokenizer.name), tokenizer }
      : undefined
    return {
      ...offers[0]![0]!,
      text: content.text,
      isPacked: false,
      notes: [],
      savings,
      rowsTotal: undefined,
      unknownFields: [],
      omitted: [],
    }
  }
  if (options.lens === undefined) {
    return render(
      { value: content.value, format: 'toon', notes: [], baseline },
      viewOf(options, offers),
    )
  }

  // The request's own options then work on what the lens gives.
  const lens = content.lens(options.lens)
  const { pack, max_tokens, outline } = lensOf(content.value, options.lens)
  const rendered = render(
    { value: lens.value, format: 'toon', notes: [], baseline },
    viewOf({ pack, max_tokens, outline, ...options }, offers),
  )
  const isNarrowed = Boolean(options.where || options.path)
  return {
    ...rendered,
    rowsTotal: isNarrowed ? rendered.rowsTotal : lens.rowsTotal,
    unknownFields: [...lens.unknownFields, ...rendered.unknownFields],
  }
}
