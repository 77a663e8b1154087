import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertTracesATurn, configuredMachine, newRelease, read } from '../support/installed.mjs';
import { ROOT } from '../support/machine.mjs';

const SOURCES = {
  async tarball(run, { folder }) {
    const [{ filename }] = Object.values(JSON.parse(await run('npm', 'pack', '--json', ROOT)));
    return path.join(folder, filename);
  },
  'git URL': (_run, machine) => `git+file://${newRelease(machine).folder}`,
};

for (const [name, prepare] of Object.entries(SOURCES)) {
  test(`from a ${name}, npm gives one package whose command installs working hooks`, async (t) => {
    const { machine, receiver } = await configuredMachine(t);
    const env = { PATH: `${machine.env.PATH}:${process.env.PATH}`, npm_config_offline: 'true' };
    const run = async (program, ...args) => {
      const { code, stdout, stderr } = await machine.exec(program, args, { env, cwd: machine.folder });
      assert.equal(code, 0, stderr);
      return stdout;
    };
    const prefix = path.join(machine.folder, 'npm');
    await run('npm', 'install', '--global', '--prefix', prefix, await prepare(run, machine));
    const installed = path.join(prefix, 'lib/node_modules/hook-to-otlp');
    assert.equal(JSON.parse(read(path.join(installed, 'package.json'))).dependencies, undefined);
    assert.deepEqual(
      fs.readdirSync(installed).filter((file) => !/^(LICENSE|README)/.test(file)),
      ['dist', 'package.json'],
    );

    await run(path.join(prefix, 'bin/hook-to-otlp'), 'install', 'cursor');
    fs.rmSync(prefix, { recursive: true });
    await assertTracesATurn(machine, receiver);
  });
}
