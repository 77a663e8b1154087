// Which rows of a running session are ours to trace. An agent writes on whether tracing is on or not, and only a hook
// shows that it was on. So work is traced from a prompt that had a hook until a typed prompt that had none.
import type { Options } from '../../settings/options.ts';
import { runAt, unended } from '../find-work.ts';
import { withdrawAnnouncedTurn } from '../lifecycle.ts';
import { HOOK_LAG_MS, isPrompt, SETTLE_MS, turnOf, type Session, type Work } from '../session.ts';
import type { Verdict } from './read.ts';
import type { Row, TimedEvent } from './rows.ts';

export function markWidening(session: Session, options: Options, at: number): void {
  for (const kind of options.content) if (!session.options.content.includes(kind)) session.allowedSince[kind] = at;
  if (options.transcripts && !session.options.transcripts) session.allowedSince.transcripts = at;
}

/** The turn whose hooks would speak for an event, or the session for one that names no turn. */
function witnessOf(session: Session, { type, id, turn, agent, at }: TimedEvent): Work | undefined {
  const named = type === 'turn' ? id : turn;
  if (named !== undefined) return runAt(session, 'turn', named, at);
  const subagent = runAt(session, 'subagent', type === 'subagent' ? id : agent, at);
  return (subagent && turnOf(session, subagent)) ?? session.root;
}

/** Whether hooks show that tracing was on at a time. A prompt's row can be a little older than its hook. */
function wasHeard({ untracedAt = 0, allowedSince }: Session, witness: Work | undefined, at: number): boolean {
  if (!witness?.heard) return false;
  const { first, start } = witness.heard;
  const { transcripts: readSince = 0 } = allowedSince;
  const lagMs = start && witness.type === 'turn' ? HOOK_LAG_MS : 0;
  return first >= untracedAt && at >= (first < readSince ? readSince : first - lagMs);
}

/** Codex's end with no id would be a second span, if it were taken before the late hook of the call that it ends. */
function lacksItsCall(session: Session, { type, phase, id, name, allSince }: TimedEvent): boolean {
  if (type !== 'tool' || phase !== 'end' || (id ?? allSince) !== undefined) return false;
  return !unended(session, type).some((call) => call.name === name);
}

export function judgeLive(session: Session, { events, at }: Row, now: number): Verdict {
  const prompt = events.find((event) => isPrompt(event) && !event.automatic);
  const witness = witnessOf(session, prompt ?? (events.at(-1) as TimedEvent));
  const isTraced = prompt
    ? !!witness?.heard?.start && wasHeard({ ...session, untracedAt: 0 }, witness, at)
    : at >= (session.tracedSince ?? Infinity) || wasHeard(session, witness, at);

  const mayLackHook = !isTraced || events.some((event) => lacksItsCall(session, event));
  if (mayLackHook && at <= now && now < at + HOOK_LAG_MS && events.some(({ type }) => type !== 'session')) {
    session.waitUntil = at + HOOK_LAG_MS;
    return 'wait';
  }
  const turn = witness?.type === 'turn' ? witness : undefined;
  if (isTraced) {
    // Tracing came on in the course of this turn.
    if (turn && session.tracedSince === undefined && !turn.heard?.start) turn.partial = true;
    session.tracedSince ??= at - SETTLE_MS;
    return 'traced';
  }
  if (turn && events.some(({ usage }) => usage)) turn.partial = true;
  if (prompt && turn?.heard?.start) session.tracedSince = undefined;
  else if (prompt) {
    Object.assign(session, { tracedSince: undefined, untracedAt: Math.min(at, now) });
    withdrawAnnouncedTurn(session);
  }
  return 'untraced';
}
