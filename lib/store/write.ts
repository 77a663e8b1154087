// The local store: one OTLP JSON Lines file for each session. The last copy of a span is the current one.
// Files only grow, so that another program can follow one, and two writers need no lock.
import type { Destination, Outcome, Shipment } from '../delivery/contract.ts';
import { otlpRequest, type OtlpRequest } from '../delivery/otlp.ts';
import type { Settings } from '../settings/settings.ts';
import { makeFolder, PRIVATE_FILE, remove, replaceFile } from '../system/files.ts';
import { attempt, errorCode, fs, path } from '../system/node.ts';
import type { Batch } from '../trace/span.ts';
import { cacheFolder, keepDays, sessionFile, sessionFiles } from './layout.ts';
import { readSummaries } from './summaries.ts';

/** Bounds what a damaged line can cost. */
const SPANS_PER_LINE = 50;
const HOUR_MS = 60 * 60 * 1000;
const TIDY_MS = 1000;

function appendWholeLine(file: string, line: string): void {
  const descriptor = fs.openSync(file, 'a+', PRIVATE_FILE);
  try {
    const last = Buffer.from('\n');
    fs.readSync(descriptor, last, 0, 1, Math.max(fs.fstatSync(descriptor).size - 1, 0));
    // A line that a crash cut short must not take this one with it.
    fs.writeFileSync(descriptor, `${last.toString() === '\n' ? '' : '\n'}${line}\n`);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Returns each line that it wrote, and the request that the line holds. */
export function appendBatch(
  folder: string,
  batch: Batch,
  destination: Destination,
): { line: string; request: OtlpRequest }[] {
  makeFolder(folder);
  const file = sessionFile(folder, batch.app, batch.session);
  return Array.from({ length: Math.ceil(batch.spans.length / SPANS_PER_LINE) }, (_, index) => {
    const spans = batch.spans.slice(index * SPANS_PER_LINE, (index + 1) * SPANS_PER_LINE);
    const request = otlpRequest([{ ...batch, spans }], destination);
    const line = JSON.stringify(request);
    appendWholeLine(file, line);
    return { line, request };
  });
}

/** Deletes what has expired, and summarises sessions that have gone quiet, so that `show` need not. */
function tidy(folder: string, settings: Settings): void {
  const now = Date.now();
  const marker = path.join(cacheFolder(folder), 'tidied');
  if (Math.abs(now - (fs.statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < HOUR_MS) return;
  makeFolder(cacheFolder(folder));
  replaceFile(marker, '');
  const days = keepDays(settings);
  const expired = days ? sessionFiles(folder).filter(({ writtenAt }) => now - writtenAt > days * 24 * HOUR_MS) : [];
  for (const { file } of expired) remove(file);
  // With FI_HOOK_SYNC an agent is waiting for us, but a deleted session's title must still leave the cache.
  if (settings.sync && expired.length === 0) return;
  const deadline = settings.sync ? now : now + TIDY_MS;
  readSummaries(folder, settings, (writtenAt) => now - writtenAt > HOUR_MS && Date.now() < deadline);
}

export async function appendToStore({ batches, destination, target, settings, dump }: Shipment): Promise<Outcome> {
  for (const batch of batches) for (const { line } of appendBatch(target.endpoint, batch, destination)) dump(line);
  // The spans are stored, so a failure here must not have them sent again.
  const error = attempt(() => tidy(target.endpoint, settings));
  return { kind: 'delivered', detail: error ? `stored tidy-error=${errorCode(error)}` : 'stored' };
}
