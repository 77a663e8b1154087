import { callOf, ended, sessionEnded, timed, type Call } from '../calls.ts';
import { ignore } from '../common.ts';
import type { Adapter, Event, History, Json } from '../contract.ts';
import { resultOf, typedPrompt } from '../gemini/texts.ts';
import { amount, object, text, texts, word } from '../values.ts';
import { folder, setup } from './setup.ts';
import reader from './transcript.ts';

// Old versions give hooks only a call id that the transcript lacks.
function call(payload: Json): Call {
  const id = text(payload.tool_call_id);
  const start = callOf(payload.tool_name, payload.tool_input, text(payload.agent_id));
  return { ...start, id: id ?? text(payload.tool_use_id), standIn: !id, durationMs: amount(payload.duration_ms) };
}

function callEnd(payload: Json, errorType?: string): Event[] {
  const start = call(payload);
  const { llmContent = payload.error, returnDisplay } = object(payload.tool_response);
  const result = resultOf(start.name, llmContent, returnDisplay);
  return [ended(start, { ...result, errorType: errorType ?? result.errorType })];
}

// It fires again after each round of calls, with no text. Text that nobody submitted is another hook's refusal to stop.
function prompted({ prompt, submitted_prompt: typed, prompt_id, agent_id }: Json): Event[] {
  if (agent_id || !text(typed ?? prompt)) return [];
  const isTyped = typed !== undefined || !prompt_id;
  const content = isTyped ? { prompt: typedPrompt(typed ?? prompt) } : undefined;
  return [{ type: 'turn', phase: isTyped ? 'start' : 'update', background: true, content }];
}

function stopped(payload: Json): Omit<Event, 'type'> {
  const details = { permission_mode: word(payload.permission_mode) };
  return { phase: 'end', status: 'ok', details, content: { response: payload.last_assistant_message } };
}

/** Its id is its type, a dash and the id of the call that started it. */
function subagent(payload: Json, facts: Omit<Event, 'type'>): Event[] {
  const [id, name] = [text(payload.agent_id), text(payload.agent_type)];
  const spawnedBy = payload.prompt_id && id?.startsWith(`${name}-`) ? id.slice(`${name}-`.length) : undefined;
  return id ? [{ ...facts, type: 'subagent', id, name, spawnedBy }] : [];
}

/** Qwen Code's own housekeeping agents have no start and no stop. */
function ifUsers(read: (payload: Json) => Event[]): (payload: Json) => Event[] {
  return (payload) => (text(payload.agent_id)?.startsWith('managed-') ? [] : read(payload));
}

// Subagents have files too, but the session's own file reports their work.
const history: History = {
  folders: ['projects'],
  identify(path) {
    const session = /[\\/]chats[\\/](?:archive[\\/])?([\w-]+)\.jsonl$/.exec(path)?.[1];
    return session ? { session, file: { path } } : undefined;
  },
};

const qwen: Adapter = {
  name: 'qwen',
  title: 'Qwen Code',
  prefix: 'qwen',
  answer: '',
  eventField: 'hook_event_name',
  // Its prompt ids are no turn ids: one spans several stops, and the transcript's prompt rows have none.
  turnsByTime: true,
  hooks: timed({
    SessionStart: (payload) => [{ type: 'session', phase: 'start', model: text(payload.model) }],
    SessionEnd: sessionEnded,
    UserPromptSubmit: prompted,
    PreToolUse: ifUsers((payload) => [{ ...call(payload), phase: 'start' }]),
    PostToolUse: ifUsers(callEnd),
    PostToolUseFailure: ifUsers((payload) => callEnd(payload, payload.is_interrupt === true ? 'interrupted' : 'error')),
    SubagentStart: (payload) => subagent(payload, { phase: 'start' }),
    // Rows are written in the background, and can come after these hooks. A subagent with a file of its own has no
    // turn that waits for them.
    SubagentStop: (payload) =>
      subagent(payload, {
        ...stopped(payload),
        provisional: payload.agent_transcript_path !== payload.transcript_path,
      }),
    Stop: (payload) => [{ ...stopped(payload), type: 'turn', provisional: true }],
    StopFailure: ({ error, error_details }) => [
      { type: 'turn', phase: 'end', status: 'error', errorType: word(error), content: { error: error_details } },
    ],
    InstructionsLoaded: ignore,
    PostToolBatch: ignore,
    MessageDisplay: ignore,
    Notification: ignore,
  }),
  envelope: (payload, env) => ({
    session: text(payload.session_id),
    folders: texts(env.QWEN_PROJECT_DIR, payload.cwd),
    transcripts: texts(payload.transcript_path).map((path) => ({ path })),
    resource: { 'coding_agent.app.version': word(env.QWEN_CODE_STARTUP_VERSION) },
  }),
  transcript: {
    folder: (env, home) => text(env.QWEN_RUNTIME_DIR) ?? folder(env, home),
    reader,
    history,
  },
  setup,
};

export default qwen;
