// Turns hook records into batches of spans, for every live session of one route.
import type { Adapter } from '../../adapters/contract.ts';
import { findApp } from '../../adapters/index.ts';
import type { Options, TraceScope } from '../settings/options.ts';
import { fs, path } from '../system/node.ts';
import { applyEvent } from './apply-event.ts';
import { agentOfThread, eventsInHost, findHome } from './find-session.ts';
import { finish, nextDue, type Pricer } from './finish.ts';
import { abandon } from './lifecycle.ts';
import { assignKnown } from './merge.ts';
import type { HookRecord } from './record.ts';
import { isPrompt, newSession, openOf, type Session, type Work } from './session.ts';
import type { Batch } from './span.ts';
import { batchOf } from './to-span.ts';
import { markWidening } from './transcripts/consent.ts';
import { Finder, type Format } from './transcripts/files.ts';
import { catchUp, forgetLimits, hasTranscript, type Rules } from './transcripts/follow.ts';
import { hasUnsettledCalls } from './transcripts/ledger.ts';
import { besideTranscript, placeHook, takeHookTimes } from './transcripts/match-by-time.ts';
import { readUntimed } from './transcripts/untimed.ts';

const WATCH_MS = 30_000;
const UNREADABLE = 'coding_agent.transcript.unreadable';

export interface Surroundings extends Rules {
  defaultScope: TraceScope;
  /** In the turn scope the destination counts tokens on the turn, and not on the calls that its total includes. */
  tokensOnTurn?: boolean;
  /** A session that had ended, if it is still remembered. */
  recall(app: string, id: string): Session | undefined;
  pricer?(options: Options): Pricer | undefined;
  complain(options: Options, app: string, problem: string): void;
}

/** A subagent of Copilot's has a session id, but only a session has a transcript under it. */
function mayBeThread({ maybeThread, transcripts }: HookRecord): boolean | undefined {
  if (!maybeThread || !transcripts || transcripts.saved) return maybeThread;
  return !transcripts.files.some((file) => fs.existsSync(path.resolve(transcripts.folder, file.path)));
}

export class Tracer {
  /** Sessions whose state has changed since the caller last cleared this. */
  readonly changed = new Set<Session>();
  private readonly finder = new Finder();
  /** Sessions whose files have been looked for since they were last finished. */
  private readonly searched = new Set<Session>();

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
      Object.assign(session, newSession({ app, id, scope, workspace, options }, root.start), {
        waitUntil: undefined,
        tracedSince: undefined,
        tracedUntil: root.end,
      });
      session.root.state = 'abandoned';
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

  private formatOf({ transcript }: Adapter, session: Session): Format | undefined {
    return transcript && session.transcripts.length > 0 ? { ...transcript, saved: session.saved } : undefined;
  }

  private flagUnreadable({ resource, options, app }: Session, reason: string): void {
    if (!resource[UNREADABLE]) this.surroundings.complain(options, app, `a transcript could not be read: ${reason}`);
    resource[UNREADABLE] = true;
  }

  private readTranscripts(session: Session, app: Adapter, now: number): void {
    const format = this.formatOf(app, session);
    session.waitUntil = undefined;
    if (!format) return;
    if (!this.searched.has(session)) this.finder.search(session, format, now);
    this.searched.add(session);
    const complain = (reason: string): void => this.flagUnreadable(session, reason);
    if (catchUp({ session, app, format, now, complain }, this.surroundings)) this.changed.add(session);
    takeHookTimes(session, !!app.turnsByTime);
  }

  private finishOne(session: Session, now: number): Batch[] {
    const app = findApp(session.app);
    if (!app) return [];
    const { options, root } = session;
    const stateNow = (): string => [root.state, root.dueAt, session.watchUntil, nextDue(session)].join();
    const before = stateNow();
    const isBusy = session.open.size > 0 || (nextDue(session) ?? session.watchUntil) !== undefined;
    // Between turns the next hook catches up, unless the agent works on and there may be none.
    if (isBusy || this.searched.has(session) || app.transcript?.reader.worksAfterStop)
      this.readTranscripts(session, app, now);
    this.searched.delete(session);
    if (now > (session.watchUntil ?? now) || !hasUnsettledCalls(session.ledger)) session.watchUntil = undefined;
    const untimed = session.untimed && app.untimedTranscript;
    if (untimed && readUntimed(session, untimed, this.surroundings.privacy(options), now)) this.changed.add(session);

    const turns = this.formatOf(app, session) ? openOf(session, 'turn') : [];
    const { pricer, tokensOnTurn } = this.surroundings;
    const spans = finish(session, { app, price: pricer?.(options), tokensOnTurn }, now);
    const sentTurns = turns.filter((turn) => !session.open.has(turn));
    const error = session.transcripts.find((file) => file.error)?.error;
    const lacksCalls = ({ status, totals, partial, heard }: Work): boolean =>
      status === 'ok' && !totals && !partial && !!heard?.start;
    if (error && sentTurns.length > 0) this.flagUnreadable(session, error);
    else if (app.transcript?.reader.countsAllTokens && sentTurns.some(lacksCalls))
      this.flagUnreadable(session, 'an answered turn has no model call');
    if (spans.length > 0 || before !== stateNow()) this.changed.add(session);
    return spans.length > 0 ? [batchOf(session, spans)] : [];
  }

  /** The rows from before a hook come first, so that both sources tell the story in one order. */
  private applyHook(session: Session, app: Adapter, record: HookRecord): void {
    const { at, hook, copy, transcripts } = record;
    if (!record.options.transcripts) Object.assign(session, { transcripts: [], tracedSince: undefined });
    if (transcripts && app.transcript) {
      session.saved = transcripts.saved;
      // A hook in one of Grok's subagents may name that subagent's file with no sign of whose it is.
      const agent = agentOfThread(session, record);
      const files = transcripts.files.map((file) => ({ path: file.path, agent: file.agent ?? agent }));
      this.finder.follow(session, app.transcript, transcripts.folder, files);
    }
    if (!record.options.allTranscripts) session.untimed = undefined;
    else if (record.untimed && record.session === session.id)
      session.untimed = { ...session.untimed, ...record.untimed };
    let events = (record.session ?? session.id) === session.id ? record.events : eventsInHost(record, session);
    this.readTranscripts(session, app, at);
    if (events.some(isPrompt)) forgetLimits(session);

    const format = this.formatOf(app, session);
    if (format && events.some(({ type, phase }) => type === 'session' && phase === 'end'))
      session.watchUntil = at + WATCH_MS;
    if (app.turnsByTime) events = events.flatMap((event) => placeHook(session, { ...event, at: event.at ?? at }));
    for (const given of events) {
      // With no transcript, nothing will confirm an end, or tell that of a background command.
      const event =
        app.transcript && !format
          ? { ...given, provisional: false, ...(given.type === 'tool' && { background: undefined }) }
          : given;
      const isTranscribed =
        event.type === 'tool' && (event.standIn || app.turnsByTime) && format && hasTranscript(session, format);
      for (const each of isTranscribed ? besideTranscript(session, event, event.at ?? at, hook) : [event]) {
        applyEvent(session, each, { clock: at, hook, copy, isHandedOff: record.order !== undefined });
      }
    }
  }

  private addOne(record: HookRecord, now: number): boolean {
    const { app, session: id, workspace, options, at, hook } = record;
    const live = [...this.sessions].filter((session) => session.app === app);
    const known =
      id === undefined ? undefined : (live.find((session) => session.id === id) ?? this.surroundings.recall(app, id));
    const home = known ?? findHome({ ...record, maybeThread: mayBeThread(record) }, live, now);
    if (home === 'wait') return false;
    if (home === 'nowhere') {
      this.surroundings.complain(options, app, `${hook} has no session id, and no single open turn to join`);
      return true;
    }

    const scope = options.scope ?? this.surroundings.defaultScope;
    const session = home === 'own' ? newSession({ app, id: id ?? '', scope, workspace, options }, at) : home;
    // These decide the trace's id, which must not change under a running session.
    const { parent, seed } = session.scope === 'session' || session.open.size > 0 ? session.options : options;
    markWidening(session, options, at);
    session.options = { ...options, parent, seed };
    assignKnown(session.resource, record.resource);
    const adapter = findApp(app);
    if (adapter) this.applyHook(session, adapter, record);
    else for (const event of record.events) applyEvent(session, event, { clock: at, hook, copy: record.copy });
    this.sessions.add(session);
    this.changed.add(session);
    return true;
  }
}
