import { scopeOf, type StoredSpan } from '../../store/read.ts';
import { extentOf, lengthOf } from '../../store/time.ts';
import { workOf, type WorkRow } from '../../store/work.ts';
import { fit, terminalWidth, widest } from '../ui/columns.ts';
import { paint, printable, type Colour } from '../ui/terminal.ts';
import { duration } from '../view/format.ts';
import { remarkOf, usageRemarks } from '../view/remarks.ts';

const COLOUR_OF_SCOPE = new Map<string, Colour>([
  ['tool', 'cyan'],
  ['llm', 'magenta'],
  ['subagent', 'yellow'],
  ['turn', 'blue'],
]);
const DURATION_WIDTH = 8;
const GAPS_WIDTH = 5;
const MAX_INDENTS = 20;

/** One session's work as a tree with a time line, fitted to the terminal. `below` gives more lines for a span. */
export function drawWork(work: WorkRow[], below: (span: StoredSpan) => string[] = () => []): string[] {
  const trunks: string[] = [];
  const rows = work.map((row) => {
    const { span, depth, isLast } = row;
    const branch = depth === 0 ? '' : trunks.slice(1, Math.min(depth, MAX_INDENTS)).join('') + (isLast ? '└─ ' : '├─ ');
    trunks[depth] = isLast ? '   ' : '│  ';
    return { span, label: branch + printable(span.name), remark: printable(remarkOf(row, usageRemarks(row))) };
  });
  const { start, end } = extentOf(work.map(({ span }) => span));
  const length = Math.max(end - start, 1);
  const room = Math.max(terminalWidth() - DURATION_WIDTH - GAPS_WIDTH, 12);
  const labelWidth = Math.min(widest(rows.map(({ label }) => label)), Math.floor(room * 0.45));
  const remarkWidth = Math.min(widest(rows.map(({ remark }) => remark)), Math.floor(room * 0.4));
  const barWidth = Math.min(room - labelWidth - remarkWidth, 60);

  return rows.flatMap(({ span, label, remark }) => {
    const from = Math.min(Math.floor(((span.start - start) / length) * barWidth), barWidth - 1);
    const to = Math.max(Math.round(((span.end - start) / length) * barWidth), from + 1);
    const colour = span.failed ? 'red' : (COLOUR_OF_SCOPE.get(scopeOf(span)) ?? 'dim');
    const bar = ' '.repeat(from) + paint(colour, '█'.repeat(to - from)) + ' '.repeat(barWidth - to);
    const note = fit(remark, room - labelWidth - barWidth).trimEnd();
    const marked = note && paint(span.failed ? 'red' : /^[\d~$<+]/.test(note) ? 'dim' : 'yellow', note);
    const time = duration(lengthOf(span)).padStart(DURATION_WIDTH);
    return [`${fit(label, labelWidth)} ${time}  ${bar}  ${marked}`.trimEnd(), ...below(span)];
  });
}

/** For spans that were just made, and so have whatever price there is. */
export function waterfall(spans: StoredSpan[]): string[] {
  return drawWork(workOf({ app: '', id: '', spans }, () => undefined));
}
