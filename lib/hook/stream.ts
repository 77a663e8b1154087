// Many hook calls in one process, for a plugin: each line of stdin is {"event": ..., "payload": {...}}.
import type { Adapter } from '../../adapters/contract.ts';
import { MAX_PAYLOAD_BYTES, pastLimit, TOO_LARGE } from '../../adapters/limits.ts';
import { isObject, object, text, unwrap, word } from '../../adapters/values.ts';
import { deliverNow } from '../sender/foreground.ts';
import { loadSettings } from '../settings/settings.ts';
import { routesOf } from '../state/routes.ts';
import { attempt, errorMessage } from '../system/node.ts';
import { refuse, storeCall } from './call.ts';
import { readCall, type HookCall } from './record.ts';

const NEWLINE = 0x0a;

/** Undefined for a line past the size limit, which is not kept. Not readline, which also ends a line at U+2028. */
async function* lines(): AsyncGenerator<string | undefined> {
  let pieces: Buffer[] = [];
  let size = 0;
  for await (let chunk of process.stdin as AsyncIterable<Buffer>) {
    for (let end; ; chunk = chunk.subarray(end + 1)) {
      end = chunk.indexOf(NEWLINE);
      const piece = end < 0 ? chunk : chunk.subarray(0, end);
      const wasWithin = size <= MAX_PAYLOAD_BYTES;
      if ((size += piece.length) <= MAX_PAYLOAD_BYTES) pieces.push(piece);
      else if (wasWithin) {
        pieces = [];
        yield undefined;
      }
      if (end < 0) break;
      if (size <= MAX_PAYLOAD_BYTES) yield Buffer.concat(pieces.splice(0)).toString();
      size = 0;
    }
  }
  if (size > 0 && pieces.length > 0) yield Buffer.concat(pieces).toString();
}

export async function runStream(app: Adapter): Promise<void> {
  // Any output asks the caller to wait for our exit.
  if (loadSettings().sync) process.stdout.on('error', () => undefined).write('wait\n');
  const lastCalls = new Map<string | undefined, HookCall>();
  let at = 0;

  const take = async (event: string | undefined, read: () => HookCall): Promise<void> => {
    try {
      const call = read();
      if (call.report.events.length === 0) return;
      lastCalls.set(call.report.session, { ...call, report: { ...call.report, events: [] } });
      // The sender orders records by their times.
      at = Math.max(Date.now(), at + 1);
      // Settings can change in the course of a stream. Waiting for delivery here would back the stream up.
      await storeCall(call, { at }, { ...loadSettings(), sync: false });
    } catch (error) {
      attempt(() => refuse(loadSettings(), { app: app.name, event: word(event) }, errorMessage(error)));
    }
  };

  for await (const line of lines()) {
    const { event, payload } = object(unwrap(line));
    await take(text(event), () => {
      if (line === undefined) throw new Error(TOO_LARGE);
      if (!isObject(payload)) throw new Error(pastLimit(line) ?? 'a line of the stream has no whole payload');
      return readCall(app, text(event), payload, process.env);
    });
  }
  // The stream ends when the app does, even if it was killed.
  for (const call of [...lastCalls.values()]) {
    await take(call.hook, () => ({ ...call, report: { ...call.report, events: [{ type: 'session', phase: 'end' }] } }));
  }
  const settings = loadSettings();
  if (settings.sync && !settings.disabledBy && lastCalls.size > 0) {
    await deliverNow(routesOf(settings), settings);
  }
  process.exit(0);
}
