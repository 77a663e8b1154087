// Everything that a Cursor session leaves on disk and on the wire.

export const AUDIT = {
  FI_HOOK_LOG_FILE: '~/hook.log',
  FI_HOOK_DUMP_FILE: '~/dump.jsonl',
  FI_HOOK_DESTINATION: 'futureagi,local',
};
export const wireOf = (receiver) => receiver.requests.map(({ body }) => body).join('\n');

/** Everything that was ever on disk after a hook, and everything on the wire. */
export async function watch({ machine, receiver }, rows) {
  let disk = '';
  for (const row of rows) {
    await machine.play('cursor', [row]);
    disk += machine.disk();
  }
  await machine.flush(['--all']);
  return { disk: disk + machine.disk(), wire: wireOf(receiver) };
}
