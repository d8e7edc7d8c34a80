import type { Json } from '@tollgate/types';
import type { Receipt } from '../api/shapes.ts';

// What the console reads of the API's answers about automations.

export type GraphNode = { readonly onFailure: 'stop' | 'skip' } & (
  | { readonly type: 'sequence'; readonly nodes: readonly GraphNode[] }
  | { readonly type: 'parallel'; readonly branches: readonly GraphNode[] }
  | { readonly type: 'tool' | 'agent'; readonly id: string; readonly tool?: string }
);

export interface Automation {
  readonly name: string;
  readonly revision: number;
  readonly definition: { readonly objective: string };
  readonly grant?: { readonly by: { readonly id: string } };
  readonly nextAt?: number;
}

interface Failure {
  readonly code: string;
  readonly message: string;
}

export interface RunSummary {
  readonly id: string;
  readonly automation: string;
  readonly revision: number;
  readonly trigger: { readonly by?: { readonly id: string } };
  readonly status: string;
  readonly skipped?: string;
  readonly failure?: Failure;
  readonly startedAt: number;
}

export interface Step {
  readonly id: string;
  readonly state: string;
  readonly result?: Json;
  readonly failure?: Failure;
  readonly receipts: readonly Receipt[];
  readonly unknown: readonly { readonly tool: string; readonly idempotencyKey: string }[];
}

export interface Run extends RunSummary {
  readonly body: GraphNode;
  readonly steps: readonly Step[];
}
