// What a sender takes from the environment of the session that starts it. It serves other sessions too,
// so it gets only the names below: NODE_OPTIONS=--require ./x.cjs, for one, would keep it from starting.
import type { Environment } from '../../adapters/contract.ts';
import { connectionVariables } from '../delivery/network.ts';
import { DESTINATIONS } from '../destinations/index.ts';
import type { Settings } from '../settings/settings.ts';
import { accountVariables, variablesNamed } from '../system/node.ts';

/** To run Node and the destinations' programs, which leave the project's own folders out of PATH. */
const PROGRAMS = /^(PATH|PWD|VIRTUAL_ENV|LD_LIBRARY_PATH|ELECTRON_RUN_AS_NODE|XDG_CONFIG_HOME)$/i;

export function senderEnvironment({ env, envFile, stateFolder, dataFolder }: Settings): Environment {
  const families = DESTINATIONS.flatMap(({ asks }) => asks.map(({ setting }) => setting.split('_')[0]));
  const settingNames = new RegExp(`^((${families.join('|')})_|PGPASSWORD$|CLAUDE_PLUGIN_OPTION_)`, 'i');
  return {
    ...accountVariables(env),
    ...variablesNamed(env, PROGRAMS),
    ...variablesNamed(env, settingNames),
    ...connectionVariables(env),
    FI_HOOK_ENV_FILE: envFile,
    FI_HOOK_STATE_DIR: stateFolder,
    FI_HOOK_DATA_DIR: dataFolder,
  };
}
