import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** A certificate for 127.0.0.1: the `file` to trust, and the `identity` for a server. */
export function selfSigned(folder) {
  const file = path.join(folder, 'server.pem');
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext';
  const args = [...request.split(' '), 'subjectAltName=IP:127.0.0.1', '-out', file, '-keyout', `${file}.key`];
  execFileSync('openssl', args, { stdio: 'pipe' });
  return { file, identity: { cert: fs.readFileSync(file), key: fs.readFileSync(`${file}.key`) } };
}
