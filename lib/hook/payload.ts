import type { Json } from '../../adapters/contract.ts';
import { MAX_PAYLOAD_BYTES, pastLimit, TOO_LARGE } from '../../adapters/limits.ts';
import { attempt, errorCode, fs } from '../system/node.ts';

const FIRST_BUFFER_BYTES = 64 * 1024;
const PAUSE_MS = 100;
const GIVE_UP_MS = 5000;

interface PipeBinding {
  Pipe: new (type: number) => { open(descriptor: number): number };
}

// Opening stdin as a pipe makes it non-blocking, which is the only cheap way to put a deadline on it.
// Where Node has no `binding`, or refuses it under --permission, reads block until the agent closes stdin.
function stopStdinBlocking(): void {
  const { Pipe } = (process as unknown as { binding(name: string): PipeBinding }).binding('pipe_wrap');
  new Pipe(0).open(0);
}

/** The bytes read, 0 at the end, or undefined if none have come yet. */
function readSome(buffer: Buffer, offset: number): number | undefined {
  try {
    return fs.readSync(0, buffer, offset, buffer.length - offset, null);
  } catch (error) {
    if (errorCode(error) === 'EAGAIN') return undefined;
    // Windows reports the end of a pipe as an error.
    if (errorCode(error) === 'EOF') return 0;
    throw error;
  }
}

/** From the first brace, because Windows puts up to two byte order marks before it, sometimes garbled. */
function parse(bytes: Buffer): Json | undefined {
  const start = bytes.indexOf('{');
  const json = start < 0 ? '' : bytes.subarray(start).toString();
  const refusal = pastLimit(json);
  if (refusal) throw new Error(refusal);
  try {
    return JSON.parse(json) as Json;
  } catch {
    // The parser's own message quotes the payload.
    return undefined;
  }
}

/** Undefined if stdin is empty. Throws, with no content in the message, if it holds no JSON object. */
export function readPayload(): Json | undefined {
  attempt(stopStdinBlocking);
  let buffer = Buffer.allocUnsafeSlow(FIRST_BUFFER_BYTES);
  let length = 0;
  let waitedMs = 0;
  for (let read = readSome(buffer, 0); read !== 0; read = readSome(buffer, length)) {
    if (read === undefined) {
      const stepMs = Math.min(0.02 + waitedMs / 4, PAUSE_MS / 2);
      // Some hosts write the payload and never close the pipe.
      const early = waitedMs < PAUSE_MS && waitedMs + stepMs >= PAUSE_MS && parse(buffer.subarray(0, length));
      if (early) return early;
      if (waitedMs > GIVE_UP_MS) break;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, stepMs);
      waitedMs += stepMs;
      continue;
    }
    waitedMs = 0;
    length += read;
    if (length > MAX_PAYLOAD_BYTES) throw new Error(TOO_LARGE);
    if (length === buffer.length) {
      const full = buffer;
      buffer = Buffer.allocUnsafeSlow(Math.min(length * 16, MAX_PAYLOAD_BYTES + 1));
      full.copy(buffer);
    }
  }
  if (length === 0) return undefined;
  const payload = parse(buffer.subarray(0, length));
  if (!payload) throw new Error(`the payload (${length} bytes) is not a whole JSON object`);
  return payload;
}
