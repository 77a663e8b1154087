// Runs one past session through the tracer, and stores what is new.
import type { Adapter, Event } from '../../../adapters/contract.ts';
import local from '../../destinations/local.ts';
import { pricer } from '../../prices/pricer.ts';
import { toStored, type Privacy } from '../../privacy/content.ts';
import { resolveUser } from '../../sender/identity.ts';
import { describeRepo } from '../../settings/repo.ts';
import type { Settings } from '../../settings/settings.ts';
import { narrowToWorkspace } from '../../settings/workspace.ts';
import { privacyRules } from '../../state/privacy-rules.ts';
import type { Route } from '../../state/routes.ts';
import { sessionFile, storeFolder } from '../../store/layout.ts';
import { appendBatch } from '../../store/write.ts';
import { applyEvent } from '../../trace/apply.ts';
import { abandon, STOP_HOOKS_MS } from '../../trace/close.ts';
import { finish } from '../../trace/finish.ts';
import { assignKnown } from '../../trace/merge.ts';
import {
  allOpen,
  CONFIRM_MS,
  find,
  IDLE_MS,
  keyOf,
  newSession,
  runAt,
  running,
  type Session,
  type Work,
} from '../../trace/session.ts';
import type { Span } from '../../trace/span.ts';
import type { Archive, PastSession } from './find.ts';
import { stepsOf } from './steps.ts';
import { IMPORTED, Stored } from './stored.ts';

/** Ended work is written out this often, which bounds memory. */
const EVENTS_PER_WRITE = 200;

export interface Job extends Archive {
  app: Adapter;
  settings: Settings;
  routes: Route[];
  progress(bytes: number): void;
}

export interface Imported {
  spans: number;
  /** A setting left out all of it, or the rest of it. */
  isLeftOut: boolean;
}

class Importer {
  written = 0;
  private readonly session: Session;
  private readonly stored: Stored;
  private readonly folders: string[] = [];
  private privacy?: Privacy;
  private root?: Span;
  private unwritten = 0;

  constructor(
    private readonly job: Job,
    { id, files }: PastSession,
  ) {
    const { app, settings } = job;
    const { options } = settings;
    this.stored = new Stored(sessionFile(storeFolder(settings), app.name, id));
    const scope = this.stored.scope ?? options.scope ?? local.scope;
    // The first work moves the start back to its own.
    this.session = newSession({ app: app.name, id, scope, workspace: '', options }, Infinity);
    this.session.root.end = 0;
    this.session.resource[IMPORTED] = true;
    this.session.transcripts = files.map(({ file }) => ({ ...file, folder: job.folder, memory: {} }));
  }

  /** Narrows the settings to every folder that the session has been in. Returns whether it may still be traced. */
  enter(folders: string[] = []): boolean {
    const { job, session } = this;
    const added = folders.filter((folder) => !this.folders.includes(folder));
    if (this.privacy && added.length === 0) return true;
    this.folders.push(...added);
    const { options, disabledBy, problems } = narrowToWorkspace(job.settings, this.folders);
    problems.forEach((problem) => job.warn(problem));
    if (disabledBy || !options.transcripts) return false;
    // This shell's trace context has nothing to do with a past session.
    const labels = { ...options.labels, user: resolveUser(options.labels.user) };
    session.options = { ...options, labels, parent: undefined, link: undefined, seed: undefined };
    this.privacy = { ...privacyRules(job.settings, options, job.routes), salt: () => '' };
    // The branch and the commit are today's, so they are left out.
    const [home] = options.content.includes('repo') ? this.folders : [];
    const { repoName, repoRemote } = (home && describeRepo(home, job.settings.home)) || {};
    const repo: Event = { type: 'session', phase: 'update', content: { repoName, repoRemote } };
    session.root.content = toStored(repo, this.privacy).content;
    return true;
  }

  take(events: Event[], resource: Session['resource'] | undefined, at: number): void {
    const { session } = this;
    assignKnown(session.resource, resource);
    for (const event of events) {
      const onlyAddsText = event.phase === 'note' && event.append;
      if (onlyAddsText && session.options.content.length === 0) continue;
      event.at ??= at;
      if (event.withoutHooks && event.type === 'turn') event.id = this.stored.liveTurnAt(at) ?? event.id;
      applyEvent(session, toStored(event, this.privacy as Privacy), { clock: at });
      if (event.spawnedBy || (event.type !== 'turn' && event.type !== 'subagent')) continue;
      const owner = event.type === 'turn' ? find(session, 'turn', event.id) : runAt(session, event.id, at);
      if (owner) owner.transcribed = true;
    }
    if ((this.unwritten += events.length) < EVENTS_PER_WRITE) return;
    this.unwritten = 0;
    const mayGoOn = (work: Work): boolean =>
      work.ended === 'provisional' && !work.superseded && at - work.end < STOP_HOOKS_MS;
    if (!allOpen(session).some(mayGoOn)) this.write(at);
  }

  /** Work that is open in a session of the last day may still be running, and is left for a later import. */
  end(isLeftOut: boolean): void {
    const { session } = this;
    const { end } = session.root;
    if (end === 0) return;
    // A turn can be announced before the row that says in which folder it runs.
    for (const turn of running(session, 'turn')) if (isLeftOut && !turn.startRank) session.open.delete(keyOf(turn));
    if (Math.abs(Date.now() - end) > IDLE_MS) abandon(session, end);
    for (const work of allOpen(session)) if (work.ended) work.dueAt = end;
    this.write(end + CONFIRM_MS);
    if (this.root) this.store([this.root]);
  }

  private write(now: number): void {
    const { job, session } = this;
    const spans = finish(session, job.app, now, pricer(session.options.pricesFile, job.warn));
    if (spans[0]?.type === 'session') this.root = spans.shift();
    // Its span is written once, at the end, so its start can still move.
    session.rootSent = false;
    this.store(spans);
  }

  private store(finished: Span[]): void {
    const { app, id, scope, options, resource } = this.session;
    const spans = this.stored.news(finished, options.content.length > 0);
    if (spans.length > 0)
      appendBatch(storeFolder(this.job.settings), { app, session: id, scope, options, resource, spans }, local);
    this.written += spans.length;
  }
}

export function importSession(job: Job, past: PastSession): Imported {
  const importer = new Importer(job, past);
  let isLeftOut = false;
  for (const { events, folders, resource, at, bytes } of stepsOf(job, past)) {
    job.progress(bytes);
    isLeftOut ||= !importer.enter(folders);
    if (!isLeftOut) importer.take(events, resource, at);
    // Its forks must still learn which rows are its own.
    else if (!past.family) break;
  }
  importer.end(isLeftOut);
  return { spans: importer.written, isLeftOut };
}
