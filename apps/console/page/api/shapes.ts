import type {
  Attributes,
  Json,
  Outcome,
  Preview,
  Principal,
  Quorum,
  RuntimeEvent,
  Speaker,
  ToolImageReference,
  Usage,
  Verdict,
} from '@tollgate/types';

// What the console reads of the API's answers.

type Said = Required<Extract<RuntimeEvent, { type: 'user_message' }>>;

export type Quote = Said['quotes'][number];

export type MediaReference = ToolImageReference | Said['attachments'][number];

export interface Me {
  readonly id: string;
  readonly tenant: string;
  readonly roles: readonly string[];
  readonly oneOfSeveral?: true;
}

export interface OpenRequest {
  readonly id: string;
  readonly sessionId: string;
  readonly kind: string;
  readonly callId: string;
  readonly agent: string;
  readonly tool: string;
  readonly args: Json;
  readonly openedAt: number;
  readonly speakers?: readonly Speaker[];
  readonly attributes?: Attributes;
  readonly automationRunId?: string;
  readonly requesters?: readonly string[];
  readonly repeats: number;
  readonly retryOf?: string;
  readonly reason?: string;
  readonly preview?: Preview;
  readonly rules?: readonly string[];
  readonly approvers?: readonly Principal[];
  readonly needs?: readonly Quorum[];
  readonly question?: string;
  readonly idempotencyKey?: string;
  readonly evidence?: Outcome;
}

interface Execution {
  readonly id: string;
  readonly turnId: string;
  readonly status: 'running' | 'waiting' | 'completed' | 'failed';
  readonly usage?: Usage;
}

export interface ListedSession {
  readonly sessionId: string;
  readonly updatedAt: number;
}

export interface Session {
  readonly sessionId: string;
  readonly rootId: string;
  readonly isOwn: boolean;
  readonly title: string;
  readonly attributes: Attributes;
  readonly execution?: Execution;
  readonly waiting: readonly OpenRequest[];
}

export interface Receipt {
  readonly id: string;
  readonly tool: string;
  readonly requestedArgs?: Json;
  readonly attributes?: Attributes;
  readonly governance: {
    readonly verdict?: Verdict;
    readonly caller?: string;
    readonly speakers?: readonly Speaker[];
    readonly approvers: readonly Principal[];
    readonly answers?: readonly {
      readonly kind: string;
      readonly by: Principal;
      readonly at: number;
      readonly hadEffect: boolean;
    }[];
    readonly editedBy?: Principal;
    readonly deniedBy?: Principal;
    readonly settledBy?: Principal;
    readonly rejection?: string;
  };
  readonly repeats: number;
  readonly retryOf?: string;
  readonly settleId?: string;
  readonly invocations: readonly {
    readonly args: Json;
    readonly startedAt: number;
    readonly resultDigest?: string;
  }[];
  readonly outcome:
    | { readonly status: 'success'; readonly summary: string }
    | Exclude<Outcome, { status: 'success' }>;
  readonly violation?: string;
  readonly childSessionId?: string;
}

/** The runtime's account of a call, open or not. The page draws it, and works none of it out. */
export interface CallAccount extends Omit<Receipt, 'outcome'> {
  readonly status: string;
  readonly args: Json;
  readonly outcome?: Outcome;
  readonly images?: readonly MediaReference[];
  /** Its request, if that has all its approvals and can still be denied. */
  readonly approved?: OpenRequest;
}

export interface Verification {
  readonly ok: boolean;
  readonly problems: readonly { readonly code: string; readonly message: string }[];
  readonly head?: { readonly sequence: number; readonly hash: string };
}
