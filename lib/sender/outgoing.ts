// What is decided only as a batch is about to leave. Narrowing the content settings also narrows what is queued.
import { keepKinds, type ContentKind } from '../privacy/content.ts';
import { CONTENT_SETTING, readContentKinds } from '../settings/options.ts';
import type { Settings } from '../settings/settings.ts';
import { fileSource, Sources, type Source } from '../settings/sources.ts';
import type { Narrowing } from '../state/health.ts';
import type { Parcel } from '../state/outbox.ts';
import { whyNotFor, type Route } from '../state/routes.ts';
import { hashOf, type Batch } from '../trace/span.ts';
import { resolveUser } from './identity.ts';

export interface Departure {
  route: Route;
  settings: Settings;
  /** Whether the content in `settings` limits every span. */
  narrowsAll?: boolean;
  narrowings?: Narrowing[];
  dropped: number;
}

/** The kinds that a file allows now. One that chose a batch's kinds and has stopped naming any allows none. */
function kindsIn(source: Source): ContentKind[] {
  return readContentKinds(new Sources([source], '', []));
}

function allowedKinds({ app, session, options }: Batch, { createdAt }: Parcel, departure: Departure): ContentKind[] {
  const { route, settings, narrowsAll, narrowings = [] } = departure;
  if (route.target.contentOffBy) return [];
  const own = narrowings.filter(({ at, sessionHash }) => createdAt <= at && sessionHash === hashOf(app, session));
  const limits = own.map(({ kinds }) => kinds);
  if (narrowsAll) limits.push(settings.options.content);
  if (options.contentFile) limits.push(kindsIn(fileSource(options.contentFile, [])));
  if (settings.policy?.values[CONTENT_SETTING]) limits.push(kindsIn(settings.policy));
  return options.content.filter((kind) => limits.every((allowed) => allowed.includes(kind)));
}

/** Or in words why it must not be sent. */
export function prepareBatch(batch: Batch, parcel: Parcel, departure: Departure): Batch | string {
  const refusal = whyNotFor(batch.app, departure.route);
  if (refusal) return refusal;
  const content = allowedKinds(batch, parcel, departure);
  const { labels } = batch.options;
  return {
    ...batch,
    options: { ...batch.options, content, labels: { ...labels, user: resolveUser(labels.user) } },
    resource: { ...batch.resource, 'coding_agent.spans_dropped': departure.dropped },
    spans: batch.spans.map((span) => ({ ...span, content: keepKinds(span.content, content) })),
  };
}
