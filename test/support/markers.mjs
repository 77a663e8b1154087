// Plants markers in a recording's free text, paths and email, each named after the content kind that may show it.
const KIND_OF_FIELD = {
  prompt: 'prompts',
  task: 'prompts',
  text: 'responses',
  tool_input: 'tool-input',
  command: 'tool-input',
  tool_output: 'tool-output',
  output: 'tool-output',
  result_json: 'tool-output',
  error_message: 'tool-output',
  content: 'files',
  edits: 'files',
};
const STRUCTURE =
  /_id$|^(hook_event_name|cursor_version|model.*|subagent_(type|model)|tool_name|mcp_server_name|status|final_status|reason|failure_type|composer_mode|trigger)$/;

export const marker = (kind) => `MARK_${kind}_`;

function plant(value, kind, key, tool) {
  if (typeof value === 'string' && value.startsWith('{'))
    return JSON.stringify(plant(JSON.parse(value), kind, key, tool));
  if (key === 'prompt') kind = 'prompts';
  if (typeof value === 'string')
    return key === 'subagent_type'
      ? value
      : `${value}${marker(key === 'content' && tool === 'Write' ? 'files' : kind)}`;
  if (Array.isArray(value)) return value.map((item) => plant(item, kind, key, tool));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, plant(item, kind, name, tool)]));
}

function kindOf(key, { tool_name }) {
  // A file tool's error can quote the file.
  if (key === 'error_message' && /^(Read|Write|StrReplace)$/.test(tool_name)) return 'files';
  return KIND_OF_FIELD[key] ?? 'never';
}

export function markCursorRows(rows) {
  return rows.map(({ event, payload }) => {
    const fields = Object.entries(payload).map(([key, value]) => [
      key,
      STRUCTURE.test(key) ? value : plant(value, kindOf(key, payload), key, payload.tool_name),
    ]);
    return { event, payload: Object.fromEntries(fields) };
  });
}
