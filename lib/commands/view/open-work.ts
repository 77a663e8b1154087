// Work that is under way. A span is stored when it ends, so until then only the sender's state knows of it.
import { otlpRequest } from '../../delivery/otlp.ts';
import type { Settings } from '../../settings/settings.ts';
import { routesOf, type Route } from '../../state/routes.ts';
import { openWorkIn } from '../../state/sessions.ts';
import { spansIn, type StoredSession, type StoredSpan } from '../../store/read.ts';
import { AWAY_MS, extentOf } from '../../store/time.ts';
import { OPEN } from '../../store/tree.ts';

export interface LiveSession extends StoredSession {
  activeAt: number;
}

export const localRoute = (settings: Settings): Route | undefined =>
  routesOf(settings).find(({ destination }) => destination.staysLocal);

/** The sessions that have not ended, the most recently active first, each with its own span and its unstored work. */
export function liveSessions(route: Route): LiveSession[] {
  const sessions = openWorkIn(route.workFolder).map((batch) => {
    const spans = spansIn(otlpRequest([batch], route.destination));
    const activeAt = extentOf(spans).end;
    // After a long silence the agent may have been killed, so the clock is not left running.
    if (spans.length > 1 && Date.now() - activeAt < AWAY_MS) {
      for (const span of spans) if (span.attributes[OPEN]) span.end = Math.max(span.end, Date.now());
    }
    return { app: batch.app, id: batch.session, spans, activeAt };
  });
  return sessions.sort((a, b) => b.activeAt - a.activeAt);
}

/** Of two copies of a span, the live one is the newer. */
export function withLiveSpans(stored: Iterable<StoredSpan>, live: LiveSession | undefined): StoredSpan[] {
  return [...new Map([...stored, ...(live?.spans ?? [])].map((span) => [span.spanId, span])).values()];
}
