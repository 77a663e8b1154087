// Turns hook records into batches of spans, for every live session of one route.
import { findApp } from '../../adapters/index.ts';
import type { Privacy, StoredEvent } from '../privacy/content.ts';
import type { Options, TraceScope } from '../settings/options.ts';
import type { Settings } from '../settings/settings.ts';
import { noteWidening } from './admit.ts';
import { applyEvent } from './apply.ts';
import { abandon } from './close.ts';
import { finish, nextDue, type Pricer } from './finish.ts';
import { assignKnown } from './merge.ts';
import { placeHook } from './pairing.ts';
import type { HookRecord } from './record.ts';
import { allOpen, isOpen, newSession, type Session, type Work } from './session.ts';
import type { Batch } from './span.ts';
import { eventsInHost, findHome } from './threads.ts';
import { follow, hasTranscript, readTranscripts } from './transcripts.ts';

export interface Surroundings {
  defaultScope: TraceScope;
  settings?: Settings;
  /** In the turn scope the destination counts tokens on the turn, and not on the calls that its total includes. */
  tokensOnTurn?: boolean;
  /** A session that had ended, if it is still remembered. */
  recall(app: string, id: string): Session | undefined;
  privacy(options: Options): Privacy;
  pricer?(options: Options): Pricer | undefined;
  complain(options: Options, app: string, problem: string): void;
}

export class Tracer {
  /** Sessions whose state has changed since the caller last cleared this. */
  readonly changed = new Set<Session>();

  constructor(
    readonly sessions: Set<Session>,
    private readonly surroundings: Surroundings,
  ) {}

  /** Applies records that are in order. Returns those that must wait to learn which session they belong to. */
  add(records: HookRecord[], now: number): HookRecord[] {
    const held = records.filter((record) => !this.tryToAdd(record, Math.min(now, record.at)));
    // A later record may have linked an earlier one.
    return held.filter((record) => !this.tryToAdd(record, now));
  }

  /** Closes all open work as incomplete. */
  abandonAll(now: number): void {
    for (const session of this.sessions) {
      this.guard(session, () => abandon(session, now));
      this.changed.add(session);
    }
  }

  /** Reads what is new in transcripts, and returns the spans that are complete at `now`. */
  finish(now: number): Batch[] {
    return [...this.sessions].flatMap((session) => this.guard(session, () => this.finishOne(session, now)) ?? []);
  }

  /** A session that cannot be traced starts afresh, because trying it again would hold up all the others. */
  private guard<T>(session: Session, action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      this.report(session, "a session's open work", error);
      const { app, id, scope, workspace, options, root } = session;
      Object.assign(session, newSession({ app, id, scope, workspace, options }, root.start), { waitUntil: undefined });
      session.root.ended = 'incomplete';
      this.changed.add(session);
      return undefined;
    }
  }

  private tryToAdd(record: HookRecord, now: number): boolean {
    try {
      return this.addOne(record, now);
    } catch (error) {
      this.report(record, 'an event', error);
      return true;
    }
  }

  private report({ options, app }: Session | HookRecord, what: string, error: unknown): void {
    // A disk's trouble passes, so the caller tries again. Any other message could quote content.
    if ((error as NodeJS.ErrnoException).syscall) throw error;
    this.surroundings.complain(options, app, `${what} could not be traced, and is lost (${(error as Error).name})`);
  }

  private finishOne(session: Session, now: number): Batch[] {
    const app = findApp(session.app);
    if (!app) return [];
    const { id, scope, options, resource, root } = session;
    const before = [root.ended, root.dueAt, nextDue(session)].join();
    session.waitUntil = undefined;
    const complain = (reason: string): void => {
      if (!resource['coding_agent.transcript.unreadable']) {
        this.surroundings.complain(options, app.name, `a transcript could not be read: ${reason}`);
      }
      resource['coding_agent.transcript.unreadable'] = true;
    };
    if (app.transcript && session.transcripts.length > 0) {
      const privacy = this.surroundings.privacy(options);
      if (readTranscripts(session, app.transcript.reader, privacy, now, complain)) this.changed.add(session);
    }
    const counted = app.transcript?.reader.countsAllTokens && session.transcripts.length > 0 ? allOpen(session) : [];
    const spans = finish(session, app, now, this.surroundings.pricer?.(options));
    const lacksCalls = (work: Work): boolean =>
      work.type === 'turn' && work.status === 'ok' && !work.totals && !work.partial && !isOpen(session, work);
    if (counted.some(lacksCalls)) complain('an answered turn has no model call');
    if (spans.length > 0 || before !== [root.ended, root.dueAt, nextDue(session)].join()) this.changed.add(session);
    return spans.length > 0 ? [{ app: app.name, session: id, scope, options, resource: { ...resource }, spans }] : [];
  }

  private addOne(record: HookRecord, now: number): boolean {
    const { app, session: id, workspace, options, at, hook, copy } = record;
    const live = [...this.sessions].filter((session) => session.app === app);
    const known =
      id === undefined ? undefined : (live.find((session) => session.id === id) ?? this.surroundings.recall(app, id));
    const home = known ?? findHome(record, live, now);
    if (home === 'wait') return false;
    if (home === 'nowhere') {
      this.surroundings.complain(options, app, `${hook} has no session id, and no single open turn to join`);
      return true;
    }

    const scope = options.scope ?? this.surroundings.defaultScope;
    const session = home === 'own' ? newSession({ app, id: id ?? '', scope, workspace, options }, at) : home;
    // These decide the trace's id, which must not change under a running session.
    const { parent, seed } = session.scope === 'session' || session.open.size > 0 ? session.options : options;
    noteWidening(session, options, at);
    session.options = { ...options, parent, seed };
    assignKnown(session.resource, record.resource);
    if (!options.transcripts) session.transcripts = [];
    if (record.transcripts) follow(session, record.transcripts.folder, record.transcripts.files);
    const { transcript, turnsByTime } = findApp(app) ?? {};
    const isOnItsOwn = transcript && session.transcripts.length === 0;
    const placed = (event: StoredEvent): StoredEvent[] =>
      placeHook(session, event, event.at ?? at, hook, () => hasTranscript(session));
    const events = session.id === id ? record.events : eventsInHost(record, session);
    for (const event of turnsByTime ? events.flatMap(placed) : events) {
      // With no transcript, nothing will confirm an end.
      applyEvent(session, isOnItsOwn ? { ...event, provisional: false } : event, { clock: at, hook, copy });
    }
    this.sessions.add(session);
    this.changed.add(session);
    return true;
  }
}
