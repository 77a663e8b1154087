// Which route's queue a finished span goes to. A session follows its latest hook, so a new key takes open work along,
// but a turn that had ended by then stays with the account that it ended under.
import type { Options } from '../settings/options.ts';
import { accountOf, isSameKind, type Route } from '../state/routes.ts';
import type { HookRecord } from '../trace/record.ts';
import type { Batch, Span } from '../trace/span.ts';

/** A hook adds its route's id to the options, which pass through the tracer to each batch. */
export type RoutedOptions = Options & { route?: string };

export class Addresses {
  /** For each session, the routes that its turns ended under, each with the last such time. */
  private readonly turnEnds = new Map<string, { route: string; at: number }[]>();

  constructor(private readonly own: Route) {}

  /** Call in the order of the records. */
  note({ app, session, options, events, at }: HookRecord): void {
    if (!events.some(({ type, phase }) => type === 'turn' && phase === 'end')) return;
    const ends = this.turnEnds.get(`${app} ${session}`) ?? [];
    const route = this.routeIn(options);
    if (ends.at(-1)?.route === route) ends.pop();
    this.turnEnds.set(`${app} ${session}`, [...ends, { route, at }]);
  }

  forget(app: string, session: string): void {
    this.turnEnds.delete(`${app} ${session}`);
  }

  /** Each route's id with its part of the batch. Every part has the session's span, which is the others' parent. */
  divide(batch: Batch): [string, Batch][] {
    const latest = this.routeIn(batch.options);
    const ends = this.turnEnds.get(`${batch.app} ${batch.session}`) ?? [];
    const routeOf = ({ type, start }: Span): string => {
      const { route = latest } = ends.find(({ at }) => type !== 'session' && start <= at) ?? {};
      return accountOf(route) === accountOf(latest) ? latest : route;
    };
    return [...new Set(batch.spans.map(routeOf))].map((route) => {
      const spans = batch.spans.filter((span) => span.type === 'session' || routeOf(span) === route);
      return [route, { ...batch, spans }];
    });
  }

  /** Version 0.1 named none. */
  private routeIn({ route = '' }: RoutedOptions): string {
    return isSameKind(this.own, route) ? route : this.own.id;
  }
}
