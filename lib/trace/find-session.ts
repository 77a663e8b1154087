// Which session a hook belongs to, when its own session id is missing or may be a subagent's, as in Cursor and Copilot.
import type { StoredEvent } from '../privacy/content.ts';
import type { HookRecord } from './record.ts';
import { everyOf, find, running, SETTLE_MS, idKey, type Session, type Work } from './session.ts';

/** How long events wait for word of whose they are. */
const PATIENCE_MS = 10 * 60 * 1000;

/** `own` is the session that the record names; `wait` asks to be given the record again later. */
export type Home = Session | 'own' | 'wait' | 'nowhere';

function isBusy(session: Session): boolean {
  return running(session, 'turn').length > 0;
}

/** Subagents that were at work at this time, and whose own session id is not known yet. */
function unlinkedSubagents(session: Session, at: number): Work[] {
  const linked = Object.values(session.threads);
  return everyOf(session, 'subagent').filter(
    (work) =>
      !linked.includes(work.id) &&
      work.start <= at + SETTLE_MS &&
      (at <= work.end || work.state === 'running' || work.state === 'abandoned'),
  );
}

function link(session: Session, record: HookRecord, agent: string): Session {
  session.threads[idKey(record.session)] = agent;
  return session;
}

/** For a record whose session id is not a known session's. `sessions` are the live ones of its app. */
export function findHome(record: HookRecord, sessions: Session[], now: number): Home {
  const neighbours = sessions.filter(({ workspace }) => workspace === record.workspace);
  if (record.session === undefined) {
    const [only, another] = neighbours.filter(isBusy);
    return only && !another ? only : 'nowhere';
  }

  const key = idKey(record.session);
  const host = sessions.find(({ threads }) => key in threads);
  if (!record.maybeThread) {
    // Only a conversation of its own gets a prompt, so the link was a wrong guess.
    if (!host || !record.events.some(({ type }) => type === 'turn' || type === 'session')) return host ?? 'own';
    delete host.threads[key];
    return 'own';
  }

  const named = record.events.find(({ agent }) => agent !== undefined)?.agent;
  const parent = sessions.find((session) => find(session, 'subagent', named));
  if (parent && named) return link(parent, record, named);
  if (host) return host;

  const guesses = neighbours.flatMap((session) =>
    (named ? [] : unlinkedSubagents(session, record.at)).map((work) => ({ session, work })),
  );
  const [guess, rival] = guesses;
  if (guess && !rival) return link(guess.session, record, guess.work.id);

  // The subagent's stop, or a later event of this thread, may still say whose it is.
  if (now - record.at < PATIENCE_MS && neighbours.some(isBusy)) return 'wait';
  const [likely, ...others] = new Set(named ? neighbours : guesses.map(({ session }) => session));
  return likely && others.length === 0 ? link(likely, record, named ?? '') : 'own';
}

export function agentOfThread(host: Session, record: HookRecord): string | undefined {
  return host.threads[idKey(record.session)] || undefined;
}

/** A thread's turn ids are not its host's, and its work belongs to its subagent. */
export function eventsInHost(record: HookRecord, host: Session): StoredEvent[] {
  const agent = agentOfThread(host, record);
  return record.events
    .filter(({ type }) => type !== 'turn' && type !== 'session')
    .map((event) => ({ ...event, turn: undefined, impliesTurn: undefined, agent: event.agent ?? agent }));
}
