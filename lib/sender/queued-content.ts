// Narrowing the content settings also narrows what is still queued.
import { keepKinds, type ContentKind } from '../privacy/content.ts';
import { CONTENT_SETTING, readContentKinds } from '../settings/options.ts';
import type { Settings } from '../settings/settings.ts';
import { fileSource, Sources, type Source } from '../settings/sources.ts';
import type { Batch } from '../trace/span.ts';

/** The kinds that a file allows now. One that chose a batch's kinds and has stopped naming any allows none. */
function kindsIn(source: Source): ContentKind[] {
  return readContentKinds(new Sources([source], '', []));
}

/** `limits` are the kinds that newer settings allow. The policy and the file that chose the kinds are two more. */
export function narrowBatch(batch: Batch, { policy }: Settings, limits: (ContentKind[] | undefined)[]): Batch {
  const { contentFile, content } = batch.options;
  const files = [contentFile && fileSource(contentFile, []), policy?.values[CONTENT_SETTING] && policy];
  const inFiles = files.map((source) => (source ? kindsIn(source) : undefined));
  const kinds = content.filter((kind) => [...limits, ...inFiles].every((allowed) => allowed?.includes(kind) ?? true));
  return {
    ...batch,
    options: { ...batch.options, content: kinds },
    spans: batch.spans.map((span) => ({ ...span, content: keepKinds(span.content, kinds) })),
  };
}
