import type { Attributes } from '../../adapters/contract.ts';
import type { TraceScope } from '../settings/options.ts';
import type { Settings } from '../settings/settings.ts';
import type { Batch } from '../trace/span.ts';
import type { Dialect } from './otlp.ts';

export type { Dialect };

export type Protocol = 'http/json' | 'http/protobuf' | 'grpc';

/** Certificates and keys are the paths of PEM files. */
export interface Network {
  httpsProxy?: string;
  httpProxy?: string;
  noProxy?: string;
  /** Trusted beside the usual roots. */
  extraCa?: string;
  /** Trusted instead of them. */
  onlyCa?: string;
  /** The usual roots are those built into Node, without any that the environment added as it started. */
  builtInRoots?: boolean;
  clientCertificate?: string;
  clientKey?: string;
}

/** A destination's own settings. */
export interface Target {
  endpoint: string;
  /** With the endpoint, decides whose spans these are. Only its fingerprint is stored. */
  account: string;
  /** What version 0.1 took for the account, where that differs. */
  formerAccount?: string;
  headers?: Record<string, string>;
  /** Prints more headers. */
  headersCommand?: string;
  /** The user's own settings that the policy's take the place of. */
  overruled?: string[];
  /** The client program that `send` runs. Sessions whose PATH leads to different ones share no sender. */
  program?: string;
  /** Credentials, to be redacted from captured content. */
  secrets?: string[];
  /** The default is `http/json`. */
  protocol?: Protocol;
  /** The setting that chooses the protocol, if the user has a choice. */
  protocolSetting?: string;
  gzip?: boolean;
  timeoutMs?: number;
  /** Over the general settings. */
  network?: Network;
  /** Why spans have to wait, and what to do about it. */
  blocked?: string;
  /** The other tool's switch that keeps all content from this destination. */
  contentOffBy?: string;
  /** The other tool's consent, if it covers only these apps. */
  onlyApps?: { names: unknown[]; by: string };
  /** Resource attributes. They can differ between sessions, so they are stored with each event. */
  resource?: Attributes;
}

export interface Check {
  /** The cause and the fix, in words for the user. Absent if all is well. */
  problem?: string;
  /** Settings that would cure the problem, for `install --to` to try. */
  remedy?: Record<string, string>;
}

export type Outcome = Check & { detail: string } & (
    | { kind: 'delivered'; rejectedSpans?: number }
    /**
     * `lasting` if trying again will not help until the user changes something.
     * `suspect` if one span or the size of the request could be the cause.
     */
    | { kind: 'retry'; afterMs?: number; lasting?: boolean; suspect?: boolean }
    /** The backend objects to something in this request, which may be one span or its size. */
    | { kind: 'refused' }
  );

export interface Shipment {
  batches: Batch[];
  destination: Destination;
  target: Target;
  settings: Settings;
  /** The route's private folder, for what a destination has to remember. It may not exist yet. */
  folder: string;
  /** Call with the OTLP JSON just before it leaves. */
  dump(body: string): void;
}

export interface Destination {
  name: string;
  dialect: Dialect;
  /** `session` only if the backend replaces a span that it gets again. */
  scope: TraceScope;
  /** In the turn scope it counts tokens on the turn, so model calls wait to learn whether its total is whole. */
  tokensOnTurn?: boolean;
  staysLocal?: boolean;
  /** What `install --to` asks for and writes to the env file. */
  asks: {
    setting: string;
    secret?: boolean;
    optional?: boolean;
    /** Not asked for if this other setting is given. */
    unless?: string;
  }[];
  /** Other variables that `target` reads. Sessions that differ in one share no sender. */
  alsoReads?: string[];
  /** One line that `install --to` prints. */
  advice?(settings: Settings): string | undefined;
  /** Where to send, or in words what is missing. Every hook calls this, so it has to be cheap. */
  target(settings: Settings): Target | string;
  /** A URL that answers a GET if the keys are right. Without one, the check is to send no spans. */
  checkUrl?(target: Target): string;
  /** The default is an OTLP request to the target. */
  send?(shipment: Shipment): Promise<Outcome>;
}
