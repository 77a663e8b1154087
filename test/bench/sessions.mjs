// Invented but plausible sessions, the same for the same arguments. For the benchmark, the report's tests and its pictures.
import { storeSession, usage } from '../support/store.mjs';

const DAY_MS = 24 * 60 * 60 * 1000;
const MODELS = {
  'claude-code': ['claude-sonnet-4-5', 'claude-opus-4-5', 'claude-haiku-4-5'],
  codex: ['gpt-5-codex'],
  cursor: ['composer-1'],
};
/** Name, usual milliseconds, failure rate, input, result and error. The earlier ones are used more. */
const TOOLS = [
  ['Read', 14, 0.02, { file_path: 'src/orders/checkout.ts' }, 'export function checkout(cart) {', 'No such file'],
  ['Bash', 2200, 0.13, { command: 'npm test -- orders' }, '42 passing', 'Exit code 1\n1 failing: applies the voucher'],
  ['Edit', 35, 0.05, { file_path: 'src/orders/voucher.ts' }, 'The file was updated.', 'The old text was not found'],
  ['Grep', 110, 0.004, { pattern: 'applyVoucher' }, 'src/orders/voucher.ts:18', 'Bad pattern'],
  ['Write', 25, 0.01, { file_path: 'test/orders.test.ts' }, 'The file was created.', 'Permission denied'],
  ['WebFetch', 2900, 0.08, { url: 'https://docs.example.com/paging' }, 'Paging with cursors', 'Status 404'],
  ['mcp__tracker__search', 900, 0.31, { query: 'flaky checkout' }, '3 tickets', 'The tracker timed out'],
];
const PROMPTS = [
  'Fix the flaky checkout test',
  'Add pagination to the orders endpoint',
  'Why is the build slow since the upgrade?',
  'Move the session cache behind an interface',
  'Review this branch for races',
  'Write a migration for the invoices table',
];

/** Returns how many spans it stored. */
export function inventSessions(data, { sessions, spansEach, days, until }) {
  let state = 20_260_301;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const pick = (items) => items[Math.floor(random() ** 1.8 * items.length)];
  const around = (usual) => Math.ceil(usual * Math.exp((random() + random() + random() - 1.5) * 1.6));
  const hex = (digits) => Array.from({ length: digits }, () => Math.floor(random() * 16).toString(16)).join('');
  const uuid = () => [8, 4, 4, 4, 12].map(hex).join('-');
  let stored = 0;
  for (let index = 0; index < sessions; index++) {
    const app = pick(Object.keys(MODELS));
    const model = pick(MODELS[app]);
    const repo = pick(['storefront', 'billing', 'infra']);
    const branch = pick(['main', 'fix-checkout', 'paging']);
    const day = new Date(until - Math.floor(random() ** 1.3 * days) * DAY_MS);
    if (day.getUTCDay() % 6 === 0 && days > 7 && random() < 0.8)
      day.setUTCDate(day.getUTCDate() - 2 - Math.floor(random() * 3));
    let now = day.setUTCHours(8, random() * 660);
    const turns = [];
    for (let left = spansEach - 1, context = 14_000; left > 0; now += around(45_000)) {
      const attributes = {
        'input.value': pick(PROMPTS),
        'output.value': 'Done. The tests pass, and the change is ready for review.',
        'vcs.repository.name': repo,
        'vcs.ref.head.name': branch,
      };
      const turn = { scope: 'turn', id: uuid(), name: `${app} turn`, start: now, attributes, children: [] };
      const steps = Math.min(2 * around(8), --left);
      for (let step = 0; step < steps; step++, left--) {
        const start = (now += around(150));
        if (step % 2 === 1) {
          const [name, usualMs, failureRate, input, result, error] = pick(TOOLS);
          const wait = name === 'Bash' && app !== 'cursor' && random() < 0.3 ? around(9000) : undefined;
          const failed = random() < failureRate;
          const attributes = {
            'gen_ai.tool.call.id': uuid(),
            'coding_agent.tool.approval_wait_ms': wait,
            'coding_agent.tool.result_chars': around(name === 'Read' ? 9000 : 600),
            'coding_agent.mcp.server': name.split('__')[1],
            'input.value': JSON.stringify(input),
            [failed ? 'exception.message' : 'output.value']: failed ? error : result,
          };
          const times = { start: (now += wait ?? 0), end: (now += around(usualMs)) };
          turn.children.push({ scope: 'tool', name, ...times, failed, attributes });
          continue;
        }
        if (context > 150_000) {
          turn.children.push({ scope: 'event', name: 'Context compaction', start, end: (now += around(9000)) });
          context = 20_000;
          continue;
        }
        const [fresh, output] = [around(2500), around(300)];
        const cached = random() < 0.02 ? 0 : context;
        const input = (context += fresh);
        const cost = (cached * 0.3 + (input - cached) * 3 + output * 15) / 1e6;
        const end = (now += around(4200));
        const attributes = {
          'gen_ai.response.id': uuid(),
          'coding_agent.cache.lost': cached === 0 || undefined,
          ...usage(model, input, output, cached, cost, true),
        };
        turn.children.push({
          scope: 'llm',
          name: 'Agent response',
          start: app === 'cursor' ? end : start,
          end,
          attributes,
        });
      }
      turns.push({ ...turn, end: now });
    }
    stored += storeSession(data, app, uuid(), turns).spans;
  }
  return stored;
}
