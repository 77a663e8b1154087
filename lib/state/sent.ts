// Which spans each account has accepted, so that `export` sends none of them again. A session has one file, in which
// a line is a span's id, or the times `start end` that version 0.1 traced without keeping ids.
import { appendLine, namesIn, readJson } from '../system/files.ts';
import { attempt, fs, path } from '../system/node.ts';
import { hashOf, type Batch, type Span } from '../trace/span.ts';
import { allParcelsIn } from './outbox.ts';
import type { Route } from './routes.ts';
import { queuesOf } from './summary.ts';

function fileOf({ folder, account }: Route, app: string, session: string): string {
  return path.join(folder, '../../sent', account, hashOf(app, session).slice(0, 32));
}

/** A failure here must not have the spans sent again. */
function note(route: Route, app: string, session: string, lines: string[]): void {
  if (route.dryRun || route.destination.staysLocal) return;
  attempt(() => appendLine(fileOf(route, app, session), lines.join('\n')));
}

const idsOf = ({ spans }: Batch): string[] => spans.map(({ spanId }) => spanId);

export function noteSent(route: Route, batches: Batch[]): void {
  for (const batch of batches) note(route, batch.app, batch.session, idsOf(batch));
}

/** For the sessions in a folder of version 0.1. */
export function noteTraced(route: Route, folder: string): void {
  for (const shelf of ['sessions', 'ended'].map((name) => path.join(folder, name))) {
    for (const name of namesIn(shelf)) {
      const { app, id, root } = readJson<{ app?: string; id?: string; root?: Span }>(path.join(shelf, name)) ?? {};
      if (app && id && root) note(route, app, id, [`${root.start} ${root.end}`]);
    }
  }
}

/** Tells for each session whether a span has been accepted or is still queued. One that was dropped is neither. */
export function alreadySent(
  route: Route,
): (app: string, session: string) => (span: Pick<Span, 'spanId' | 'start'>) => boolean {
  const queued = new Set<string>();
  for (const folder of queuesOf(route)) {
    for (const { file } of allParcelsIn(folder)) {
      attempt(() => idsOf(readJson(path.join(folder, file)) as Batch).forEach((id) => queued.add(id)));
    }
  }
  return (app, session) => {
    const file = fileOf(route, app, session);
    const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
    const ids = new Set(lines);
    const times = lines.filter((line) => line.includes(' ')).map((line) => line.split(' ').map(Number));
    return ({ spanId, start }) =>
      ids.has(spanId) || queued.has(spanId) || times.some(([from = 0, to = 0]) => from <= start && start <= to);
  };
}
