// What is decided only as a batch is about to leave. Narrowing the content settings also narrows what is queued.
import { keepKinds, type ContentKind } from '../privacy/content.ts';
import { CONTENT_SETTING, readContentKinds } from '../settings/options.ts';
import type { Settings } from '../settings/settings.ts';
import { fileSource, Sources, type Source } from '../settings/sources.ts';
import { readHealth } from '../state/health.ts';
import type { Parcel } from '../state/outbox.ts';
import { whyNotFor, type Route } from '../state/routes.ts';
import { hashOf, type Batch } from '../trace/span.ts';
import { resolveUser } from './identity.ts';

/** Gives the batch as it may leave now, or in words why it may not. */
export type Prepare = (batch: Batch, parcel: Parcel) => Batch | string;

/** The kinds that a file allows now. One that chose a batch's kinds and has stopped naming any allows none. */
function kindsIn(source: Source): ContentKind[] {
  return readContentKinds(new Sources([source], '', []));
}

/** With `narrowsAll`, the content in `settings` limits every span. */
export function preparer(route: Route, settings: Settings, narrowsAll = false): Prepare {
  const { narrowings, dropped } = readHealth(route.workFolder);
  const spansDropped = dropped + readHealth(route.folder).dropped;

  const allowedKinds = ({ app, session, options }: Batch, { createdAt }: Parcel): ContentKind[] => {
    if (route.target.contentOffBy) return [];
    const own = narrowings.filter(({ at, sessionHash }) => createdAt <= at && sessionHash === hashOf(app, session));
    const limits = own.map(({ kinds }) => kinds);
    if (narrowsAll) limits.push(settings.options.content);
    if (options.contentFile) limits.push(kindsIn(fileSource(options.contentFile, [])));
    if (settings.policy?.values[CONTENT_SETTING]) limits.push(kindsIn(settings.policy));
    return options.content.filter((kind) => limits.every((allowed) => allowed.includes(kind)));
  };

  return (batch, parcel) => {
    const content = allowedKinds(batch, parcel);
    const { labels } = batch.options;
    return (
      whyNotFor(batch.app, route) ?? {
        ...batch,
        options: { ...batch.options, content, labels: { ...labels, user: resolveUser(labels.user) } },
        resource: { ...batch.resource, 'coding_agent.spans_dropped': spansDropped },
        spans: batch.spans.map((span) => ({ ...span, content: keepKinds(span.content, content) })),
      }
    );
  };
}
