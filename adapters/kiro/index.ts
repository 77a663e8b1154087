// Kiro's IDE and CLI. Payloads have no turn id, call id or time.
import { exitCodeIn } from '../calls.ts';
import { inputContent, outputContent } from '../common.ts';
import type { Adapter, Event, Json } from '../contract.ts';
import { flag, list, object, text, texts } from '../values.ts';
import { setup } from './setup.ts';

// The names differ between builds (fs_write, fsAppend, read_file, str_replace), so this errs towards files.
const FILE_TOOL = /^(fs|read|write|edit)|replace|patch|files?$/i;

function call(payload: Json, phase: 'start' | 'end'): Event[] {
  const { tool_input: input, tool_response: response } = payload;
  const name = text(payload.tool_name);
  const [, mcpServer, ownName = name ?? ''] = /^@([^/]+)\/(.+)/.exec(name ?? '') ?? [];
  const holdsFile = FILE_TOOL.test(ownName);
  const [exitStatus] = list(object(response).result).flatMap((item) => object(item).exit_status ?? []);
  const exitCode = exitCodeIn(String(exitStatus), /^(?:exit (?:status|code): )?(-?\d{1,10})$/);
  // CLI 2.x calls any command that ran a success.
  const success = exitCode ? false : flag(object(response).success);
  // Some builds send an empty input with the result, so calls pair by name alone, the oldest first.
  const hasInput = Object.keys(object(input)).length > 0;
  return [
    {
      type: 'tool',
      phase,
      name,
      mcpServer,
      match: [name],
      distinct: [input, response],
      exitCode,
      status: success === undefined ? undefined : success ? 'ok' : 'error',
      content: {
        ...(hasInput && inputContent(holdsFile, input)),
        ...outputContent(holdsFile, response, success === false),
      },
    },
  ];
}

const sessionStart = (): Event[] => [{ type: 'session', phase: 'start' }];

const kiro: Adapter = {
  name: 'kiro',
  title: 'Kiro',
  prefix: 'kiro',
  // What a prompt hook prints goes to the model.
  answer: '',
  eventField: 'hook_event_name',
  hooks: {
    SessionStart: sessionStart,
    agentSpawn: sessionStart,
    UserPromptSubmit: ({ prompt }) => [
      { type: 'turn', phase: 'start', match: 'prompt', distinct: [prompt], content: { prompt } },
    ],
    PreToolUse: (payload) => call(payload, 'start'),
    PostToolUse: (payload) => call(payload, 'end'),
    Stop: ({ assistant_response: response }) => [
      { type: 'turn', phase: 'end', status: 'ok', match: 'stop', distinct: [response], content: { response } },
    ],
    SessionEnd: () => [{ type: 'session', phase: 'end' }],
  },
  envelope: (payload, env, hook) => ({
    // CLI 2.x with --no-interactive may name no session. Its one prompt then begins one, which its other hooks join.
    session:
      text(payload.session_id ?? env.KIRO_SESSION_ID) ??
      (hook === 'UserPromptSubmit' ? crypto.randomUUID() : undefined),
    folders: texts(payload.cwd ?? process.cwd()),
  }),
  setup,
};

export default kiro;
