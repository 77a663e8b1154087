// Cline's command hooks are told no prompt, model or tokens. A plugin is, and streams one session to one process.
import type { Adapter, Event, Json } from '../contract.ts';
import { list, object, prose, text, texts, time, word } from '../values.ts';
import { callOf, outcomeOf, partsOf, replyOf, startsSubagent } from './calls.ts';
import { pluginText } from './plugin.ts';

/** One agent's work on one prompt: a turn, or a subagent's task. */
interface Run {
  type: 'turn' | 'subagent';
  id?: string;
  agentId: unknown;
  /** The calls that wait for a result, by Cline's id. */
  calls: Map<unknown, Event>;
  /** What those calls have asked of agents that have not begun yet, by the event's id. */
  tasks: Map<string, string>;
  /** When its last step ended. Cline tells only of ends, so this is when the next step began. */
  lastEndAt?: number;
}

let opening: Json = {};
const runs = new Map<unknown, Run>();
const subagents = new Set<unknown>();

const placeIn = ({ type, id }: Run): Partial<Event> => (type === 'turn' ? { turn: id } : { agent: id });

/** A tool's result arrives with whatever the run reports next. */
function inRun(read: (run: Run, payload: Json) => Event[]): (payload: Json) => Event[] {
  return (payload) => {
    const run = runs.get(payload.runId);
    return run ? [...callsEnded(run, list(payload.results).map(object)), ...read(run, payload)] : [];
  };
}

/** Only its task shows which call started a subagent. */
function claimCall(others: Run[], prompt: string): string | undefined {
  for (const { tasks } of others) {
    for (const [id, task] of tasks) {
      if (!prompt.includes(task)) continue;
      tasks.delete(id);
      return id;
    }
  }
  return undefined;
}

function runStarted({ runId, agentId, parentAgentId, message, at }: Json): Event[] {
  const whole = (object(message).role === 'user' && prose(object(message).content)) || '';
  const prompt = /^<user_input[^>]*>([^]*)<\/user_input>/.exec(whole)?.[1] ?? whole;
  const others = [...runs.values()].filter((other) => other.agentId !== agentId);
  // A teammate names no parent.
  if (parentAgentId || others.some(({ type }) => type === 'turn')) subagents.add(agentId);
  const spawnedBy = claimCall(others, prompt);
  const [type, id] = [subagents.has(agentId) ? 'subagent' : 'turn', text(runId)] as const;
  runs.set(runId, { type, id, agentId, calls: new Map(), tasks: new Map(), lastEndAt: time(at) });
  return [{ type, phase: 'start', id, at: time(at), spawnedBy, background: true, content: { prompt } }];
}

function runEnded({ type, id }: Run, { runId, status, response, error, lastErrorClass, at }: Json): Event[] {
  runs.delete(runId);
  const outcome = status === 'completed' ? 'ok' : status === 'aborted' ? status : 'error';
  const content = { response, error };
  return [{ type, phase: 'end', id, at: time(at), status: outcome, errorType: word(lastErrorClass), content }];
}

function replied(run: Run, payload: Json): Event[] {
  const { finishReason } = payload;
  const message = object(payload.message);
  const reply: Event = {
    ...replyOf(message),
    ...placeIn(run),
    type: 'llm',
    phase: 'end',
    status: finishReason === 'error' || finishReason === 'aborted' ? finishReason : 'ok',
    startedAt: run.lastEndAt,
    at: time(message.createdAt),
    details: { finish_reason: word(finishReason) },
  };
  run.lastEndAt = reply.at;
  // Some providers run tools themselves, within the model call.
  const providersCalls = list(object(message.metadata).modelToolActivities).map(object);
  return [
    reply,
    ...providersCalls.map((part) => endOf(startOf(run, reply, part), part)),
    ...partsOf(message, 'tool-call').map((part) => called(run, reply, part)),
  ];
}

function startOf(run: Run, reply: Event, part: Json): Event & { id: string } {
  // Some providers number their calls anew in each reply.
  const id = `${reply.id}:${part.toolCallId}`;
  return { ...callOf(part), ...placeIn(run), type: 'tool', phase: 'start', id, at: reply.at };
}

function endOf(call: Event, result: Json): Event {
  const outcome = outcomeOf(result);
  return { ...call, ...outcome, phase: 'end', content: { ...call.content, ...outcome.content } };
}

function called(run: Run, reply: Event, part: Json): Event {
  const call = startOf(run, reply, part);
  const task = text(object(part.input).task ?? object(part.input).prompt);
  if (task) run.tasks.set(call.id, task);
  run.calls.set(part.toolCallId, call);
  return call;
}

/** Cline runs a reply's calls in order, except that neighbouring calls to subagents start together. */
function callsEnded(run: Run, messages: Json[]): Event[] {
  const ends: Event[] = [];
  for (const message of messages) {
    const [result = {}] = partsOf(message, 'tool-result');
    const [call, at, previous] = [run.calls.get(result.toolCallId), time(message.createdAt), ends.at(-1)];
    if (!call || !at) continue;
    const overlaps = previous && (at < (run.lastEndAt ?? 0) || [previous, call].every(startsSubagent));
    ends.push({ ...endOf(call, result), startedAt: overlaps ? previous.startedAt : run.lastEndAt, at });
    run.lastEndAt = Math.max(run.lastEndAt ?? 0, at);
  }
  run.calls.clear();
  run.tasks.clear();
  return ends;
}

const cline: Adapter = {
  name: 'cline',
  title: 'Cline',
  prefix: 'cline',
  answer: '',
  eventField: 'type',
  hooks: {
    init(payload) {
      opening = payload;
      return [];
    },
    beforeRun: runStarted,
    afterModel: inRun(replied),
    afterRun: inRun(runEnded),
  },
  envelope: () => ({
    session: text(opening.session),
    folders: texts(opening.cwd, opening.root),
    resource: { 'coding_agent.app.version': word(opening.version) },
  }),
  setup(env, home) {
    const folder = text(env.CLINE_DIR) ?? `${home}/.cline`;
    const file = 'plugins/hook-to-otlp.js';
    return { folder, userFile: `${folder}/${file}`, projectFile: `.cline/${file}`, plugin: pluginText };
  },
};

export default cline;
