/** What routes tell the logs and the metrics. The server sets both up before Next starts, and its bundles share them. */
import type { TimedRequest } from '../engine';
import type { Decision } from '../model/state';
import { processWide } from '../store/process-wide';

/** The header in which a request and its reply carry the id that the server gave it. */
export const REQUEST_ID = 'x-request-id';

/** What is logged of a request. Its URL, headers and body never are: each can hold a secret. */
export interface RequestNote {
  readonly requestId: string;
  /** One of a fixed set of patterns, so that it can label a metric. */
  route: string;
  metalake?: string;
  caller?: string;
}

export interface Decisions {
  readonly requestId?: string;
  readonly metalake: string;
  readonly revision: number;
  readonly caller: string;
  readonly decided: readonly { readonly request: TimedRequest; readonly decision: Decision }[];
}

export interface Operations {
  /** Throws a Refusal if they cannot be logged. They must then not be sent. */
  record(decisions: Decisions): void;
  /** In Prometheus's text format. */
  metrics(): Promise<string>;
}

export const [operations, shareOperations] = processWide<Operations>(
  'tagwardenOperations',
  'Logs and metrics are not set up.',
);
