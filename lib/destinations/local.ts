import type { Destination } from '../delivery/contract.ts';
import { storeFolder } from '../store/layout.ts';
import { appendToStore } from '../store/write.ts';
import { localDialect } from './futureagi/dialect.ts';

const local: Destination = {
  name: 'local',
  dialect: localDialect,
  scope: 'session',
  staysLocal: true,
  asks: [],
  target: (settings) => ({ endpoint: storeFolder(settings), account: '' }),
  send: appendToStore,
};

export default local;
