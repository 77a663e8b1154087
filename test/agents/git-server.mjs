// Serves a repository over git's HTTP protocol on loopback, since the agents take no file: URL for a marketplace.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';

export async function serveRepository(t, folder) {
  const server = http.createServer((request, response) => {
    const isGreeting = request.method === 'GET';
    const type = isGreeting ? 'advertisement' : 'result';
    response.writeHead(200, { 'content-type': `application/x-git-upload-pack-${type}` });
    if (isGreeting) response.write('001e# service=git-upload-pack\n0000');
    const git = spawn('git', ['upload-pack', '--stateless-rpc', ...(isGreeting ? ['--advertise-refs'] : []), folder]);
    request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/hook-to-otlp.git`;
}
