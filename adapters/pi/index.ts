// Pi has no command hooks. An extension streams one session to one process.
import type { Adapter, Environment, Event, Json } from '../contract.ts';
import { object, text, texts, time } from '../values.ts';
import { callEnd, callStart } from './calls.ts';
import { eventsOf, reader, settle, type Memory } from './entries.ts';
import { extensionText } from './extension.ts';

let opening: Json = {};
let memory: Memory = {};
/** Of running calls. The rules on paths judge a result by its call's input. */
const inputs = new Map<unknown, Event['content']>();

const folder = (env: Environment, home: string): string =>
  text(env.PI_CODING_AGENT_DIR)?.replace(/^~(?=$|[\\/])/, () => home) ?? `${home}/.pi/agent`;

/** Calls have events of their own, since a result's entry waits for the slowest call of its reply. */
function added(payload: Json): Event[] {
  const entry = object(payload.entry);
  const events = eventsOf(entry, memory, payload).filter(({ type }) => type !== 'tool');
  return events.map((event) => ({
    at: time(entry.timestamp),
    ...event,
    // Pi will say when it has given up.
    ...(event.provisional && { phase: 'update', status: undefined }),
  }));
}

function started({ toolCallId: id, toolName: name, args, at }: Json): Event[] {
  const start = { ...callStart(memory.reply, { id, name, arguments: args }), turn: memory.turn, at: time(at) };
  inputs.set(id, start.content);
  return [start];
}

function ended(payload: Json): Event[] {
  const end = callEnd(memory.reply, { ...object(payload.result), ...payload });
  const content = { ...inputs.get(payload.toolCallId), ...end.content };
  inputs.delete(payload.toolCallId);
  return [{ ...end, turn: memory.turn, at: time(payload.at), content }];
}

const pi: Adapter = {
  name: 'pi',
  title: 'Pi',
  prefix: 'pi',
  answer: '',
  eventField: 'type',
  hooks: {
    init(payload) {
      [opening, memory] = [payload, {}];
      const { title, at } = payload;
      return title ? [{ type: 'session', phase: 'update', at: time(at), content: { title } }] : [];
    },
    entry: added,
    tool_execution_start: started,
    tool_execution_end: ended,
    agent_settled: ({ aborted, at }) =>
      settle(memory, { status: aborted ? 'aborted' : (memory.pending?.status ?? 'ok'), at: time(at) }),
    // Before 0.80.4 nothing says that Pi has given up on a failed reply.
    session_shutdown: () => (memory.pending ? settle(memory) : []),
  },
  envelope(payload, _env, hook) {
    const { session, cwd } = hook === 'init' ? payload : opening;
    return { session: text(session), folders: texts(cwd) };
  },
  transcript: {
    folder,
    reader,
    importOnly: true,
    history: { folders: ['sessions'], identify: (path) => (path.endsWith('.jsonl') ? { file: { path } } : undefined) },
  },
  setup: (env, home) => ({
    folder: folder(env, home),
    userFile: `${folder(env, home)}/extensions/hook-to-otlp.js`,
    projectFile: '.pi/extensions/hook-to-otlp.js',
    plugin: extensionText,
  }),
};

export default pi;
