import { routePath } from 'hono/route'
import { totalsOf } from '../../engine/tool-results/rewrite'
import type { ResultOutcome } from '../../engine/tool-results/shrink'
import type { AppContext } from './context'

/** A request's one log line. It names the route's pattern, never the path, query or body. */
export class RequestLog {
  private readonly streamedResults: ResultOutcome[] = []
  private hasResponded = false
  private isStreaming = false
  private isWritten = false

  constructor(private readonly c: AppContext) {}

  /** Counts tool results that pass after the headers have been sent. */
  addResults(outcomes: ResultOutcome[]): void {
    this.streamedResults.push(...outcomes)
  }

  /** Delays the line until the returned function is called, or the caller hangs up. */
  holdOpen(): () => void {
    this.isStreaming = true
    const finish = (): void => {
      this.isStreaming = false
      this.writeIfDone()
    }
    this.c.req.raw.signal.addEventListener('abort', finish)
    return finish
  }

  responded(): void {
    this.hasResponded = true
    this.writeIfDone()
  }

  private writeIfDone(): void {
    if (this.isWritten || this.isStreaming || !this.hasResponded) {
      return
    }
    this.isWritten = true
    const { c } = this
    const upstream = c.req.param('upstream')
    const line = {
      method: c.req.method,
      route: routePath(c, -1),
      upstream: upstream && c.var.settings?.upstreams.has(upstream) ? upstream : undefined,
      status: c.res.status,
      key: c.var.key?.name ?? null,
      ...this.counts(),
    }
    console.log(JSON.stringify(line))
  }

  private counts(): { tokens?: number; saved?: number; skipped?: string } {
    if (this.streamedResults.length > 0) {
      const { after, baseline, reasons } = totalsOf(this.streamedResults)
      return { tokens: after, saved: baseline - after, skipped: reasons.join(', ') || undefined }
    }
    const { headers } = this.c.res
    const numberIn = (name: string): number | undefined =>
      headers.has(name) ? Number(headers.get(name)) : undefined
    return {
      tokens: numberIn('x-tokens'),
      saved: numberIn('x-tokens-saved'),
      skipped: headers.get('x-toon-skipped') ?? undefined,
    }
  }
}
