import type { Destination } from '../delivery/contract.ts';
import { contentPlaces } from '../store/content.ts';
import { storeFolder } from '../store/layout.ts';
import { appendToStore } from '../store/write.ts';
import { localDialect } from './futureagi/dialect.ts';

const local: Destination = {
  name: 'local',
  dialect: {
    ...localDialect,
    attributes(span, batch) {
      const shown = localDialect.attributes(span, batch);
      return span.content ? Object.assign(shown, contentPlaces(span.content, shown)) : shown;
    },
  },
  scope: 'session',
  staysLocal: true,
  asks: [],
  target: (settings) => ({ endpoint: storeFolder(settings), account: '' }),
  send: appendToStore,
};

export default local;
