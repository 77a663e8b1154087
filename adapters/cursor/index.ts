import { statusOf } from '../calls.ts';
import { COMPACTION, ignore } from '../common.ts';
import type { Adapter, Attributes, Event, Facts, Json } from '../contract.ts';
import { amount, count, flag, list, object, text, texts, word } from '../values.ts';
import { editNote, mcpNote, postToolUse, postToolUseFailure, shellNote, tool } from './calls.ts';
import { conversationOf, idLine, parentOf, turnOf } from './ids.ts';
import { setup } from './setup.ts';
import { responseId, untimedTranscript } from './transcript.ts';

// A subagent reports under a conversation id of its own, but never with these events.
const TOP_LEVEL_HOOKS = ['sessionStart', 'sessionEnd', 'beforeSubmitPrompt', 'afterAgentResponse', 'stop'];

function modelOf(payload: Json, details?: Attributes): Facts {
  const label = text(payload.model);
  const all: Attributes = { ...details, model: label };
  for (const { id, value } of list(payload.model_params).map(object)) {
    if (word(id)) all[`model_params.${word(id)}`] = word(value) ?? flag(value) ?? amount(value);
  }
  // "default" stands for Auto, and names no model.
  return { model: text(payload.model_id) ?? (label === 'default' ? undefined : label), details: all };
}

// Cursor's fast mode costs several times as much.
function isFast({ model, model_params: parameters }: Json): boolean {
  const isOn = ({ id, value }: Json): boolean => id === 'fast' && String(value) === 'true';
  return text(model)?.endsWith('-fast') || list(parameters).map(object).some(isOn);
}

// The turn's token totals come on both afterAgentResponse and stop, in either order. One id counts them once.
function response(payload: Json): Event {
  const turn = turnOf(payload);
  const usage = {
    input: count(payload.input_tokens),
    output: count(payload.output_tokens),
    cacheRead: count(payload.cache_read_tokens),
    cacheWrite: count(payload.cache_write_tokens),
  };
  return {
    ...modelOf(payload, { 'llm.part': 'response' }),
    type: 'llm',
    phase: 'end',
    id: responseId(turn),
    distinct: turn ? undefined : usage,
    callId: '',
    turn,
    name: 'Agent response',
    attributes: {
      'coding_agent.usage.summed': true,
      'coding_agent.service_tier': isFast(payload) ? 'fast' : undefined,
    },
    usage: usage.input === undefined && usage.output === undefined ? undefined : usage,
  };
}

function afterAgentResponse(payload: Json): Event[] {
  const call = response(payload);
  const content = { response: payload.text };
  return [
    { type: 'turn', phase: 'update', id: call.turn, content },
    { ...call, status: 'ok', provisional: !call.usage, content },
  ];
}

function stop(payload: Json): Event[] {
  const call = response(payload);
  const status = statusOf(payload.status);
  const details = { 'stop.status': word(payload.status), loop_count: count(payload.loop_count) };
  // An aborted stop can describe the next turn, so only its status is used.
  if (status === 'aborted') return [{ type: 'turn', phase: 'end', id: call.turn, status, details }];
  const end: Event = { ...modelOf(payload, details), type: 'turn', phase: 'end', id: call.turn, status };
  return call.usage ? [end, { ...call, provisional: true }] : [end];
}

function afterAgentThought(payload: Json): Event[] {
  // Some builds send each thought twice, once with a suffix on the generation id.
  const generation = text(payload.generation_id)?.replace(/-\d{1,3}-[a-z\d]{4}$/i, '');
  const place = parentOf({ ...payload, generation_id: generation });
  return [
    {
      ...place,
      ...modelOf(payload, { 'llm.part': 'thought' }),
      type: 'llm',
      phase: 'end',
      id: `${generation ?? ''}\x1fthought`,
      distinct: [payload.duration_ms, payload.text],
      callId: '',
      name: 'Agent thought',
      status: 'ok',
      durationMs: amount(payload.duration_ms),
      content: { thinking: payload.text },
    },
  ];
}

function subagent(payload: Json, phase: 'start' | 'end'): Event[] {
  return [
    {
      type: 'subagent',
      phase,
      id: idLine(payload.subagent_id) ?? idLine(payload.tool_call_id),
      match: payload.task,
      turn: turnOf(payload),
      agent: idLine(payload.parent_tool_call_id),
      thread: text(payload.child_conversation_id),
      name: text(payload.subagent_type),
      model: text(payload.subagent_model),
      status: statusOf(payload.status),
      durationMs: amount(payload.duration_ms),
      details: {
        'subagent.status': word(payload.status),
        // Cursor sends 0 where it has not counted.
        'subagent.message_count': count(payload.message_count) || undefined,
        'subagent.tool_call_count': count(payload.tool_call_count) || undefined,
        'subagent.modified_files.count': list(payload.modified_files).length || undefined,
      },
      content: { prompt: payload.task, response: payload.summary, error: payload.error_message },
    },
  ];
}

function preCompact(payload: Json): Event[] {
  const place = parentOf(payload);
  const details = {
    'compaction.trigger': word(payload.trigger),
    'compaction.context_usage_percent': amount(payload.context_usage_percent),
    'compaction.context_tokens': count(payload.context_tokens),
    'compaction.context_window_size': count(payload.context_window_size),
    'compaction.message_count': count(payload.message_count),
    'compaction.messages_to_compact': count(payload.messages_to_compact),
    'compaction.is_first': flag(payload.is_first_compaction),
  };
  const id = [place.turn, 'compaction', count(payload.context_tokens), count(payload.message_count)].join('\x1f');
  return [{ ...place, ...COMPACTION, phase: 'end', id, details }];
}

function beforeSubmitPrompt(payload: Json): Event[] {
  const id = turnOf(payload);
  const facts = modelOf(payload, {
    generation_id: id,
    composer_mode: word(payload.composer_mode),
    'attachments.count': Array.isArray(payload.attachments) ? payload.attachments.length : undefined,
  });
  return [
    {
      ...facts,
      type: 'turn',
      phase: 'start',
      id,
      match: text(payload.prompt)?.trim(),
      content: { prompt: payload.prompt },
    },
  ];
}

function session(payload: Json, phase: 'start' | 'end'): Event[] {
  const details = {
    composer_mode: word(payload.composer_mode),
    is_background_agent: flag(payload.is_background_agent),
    'session.reason': word(payload.reason),
    'session.final_status': word(payload.final_status),
    'session.duration_ms': amount(payload.duration_ms),
  };
  const status = statusOf(payload.reason) ?? statusOf(payload.final_status);
  const { model } = modelOf(payload);
  return [{ type: 'session', phase, model, status, details, content: { error: payload.error_message } }];
}

const cursor: Adapter = {
  name: 'cursor',
  title: 'Cursor',
  prefix: 'cursor',
  answer: '{}',
  eventField: 'hook_event_name',
  hooks: {
    sessionStart: (payload) => session(payload, 'start'),
    sessionEnd: (payload) => session(payload, 'end'),
    beforeSubmitPrompt,
    preToolUse: (payload) => tool(payload, 'start'),
    postToolUse,
    postToolUseFailure,
    beforeShellExecution: shellNote,
    afterShellExecution: shellNote,
    beforeMCPExecution: mcpNote,
    afterMCPExecution: mcpNote,
    afterFileEdit: editNote,
    subagentStart: (payload) => subagent(payload, 'start'),
    subagentStop: (payload) => subagent(payload, 'end'),
    afterAgentThought,
    afterAgentResponse,
    stop,
    preCompact,
    beforeReadFile: ignore,
    beforeTabFileRead: ignore,
    afterTabFileEdit: ignore,
    workspaceOpen: ignore,
  },
  envelope(payload, env, hook) {
    const roots = texts(...list(payload.workspace_roots));
    return {
      session: conversationOf(payload),
      // Windows roots can look like /c:/Users.
      folders: [...(roots.length > 0 ? roots : texts(env.CURSOR_PROJECT_DIR)), ...texts(payload.cwd)].map((folder) =>
        folder[0] === '/' && folder[2] === ':' ? folder.slice(1) : folder,
      ),
      transcripts: texts(payload.transcript_path).map((path) => ({ path })),
      maybeThread:
        !TOP_LEVEL_HOOKS.includes(hook) &&
        (text(payload.parent_tool_call_id) !== undefined ||
          (!text(payload.transcript_path) && turnOf(payload) !== undefined)),
      resource: { 'coding_agent.app.version': word(payload.cursor_version) },
    };
  },
  // Grok Build runs these hooks too, and gives every field in two spellings.
  hostOf: (payload) => (text(payload.cursor_version) ? 'cursor' : payload.hookEventName ? 'unknown' : undefined),
  untimedTranscript,
  setup,
};

export default cursor;
