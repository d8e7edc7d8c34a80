import type {
  Capability,
  FileContent,
  Listing,
  NetworkRequest,
  NetworkResponse,
  ProcessInvocation,
  ProcessResult,
} from '@tollgate/ports';
import type {
  CallId,
  Effect,
  Footprint,
  Json,
  SessionId,
  ToolImageReference,
} from '@tollgate/types';
import { recogniseCopies } from '@tollgate/types/internal';

/** The workspace, narrowed to one call's files. */
export interface WorkspaceService {
  read(
    path: string,
    range: { readonly maxBytes: number; readonly offsetBytes?: number },
  ): Promise<FileContent>;
  write(path: string, content: string | Uint8Array): Promise<void>;
  list(
    path: string,
    extent: { readonly recursive: boolean; readonly maxEntries: number },
  ): Promise<Listing>;
}

/** Shows images to the model, with the call's result: at most 4 a call, of 10 MiB each. */
export interface MediaWriter {
  /** Throws a coded error for anything but a sound PNG, JPEG, WebP or GIF of the stated type. */
  writeImage(image: {
    readonly bytes: Uint8Array;
    readonly mimeType?: string;
  }): Promise<ToolImageReference>;
}

/** The services of one call. Each exists only if the call's capability grants it. */
export interface Services {
  readonly workspace?: WorkspaceService;
  readonly process?: { run(invocation: ProcessInvocation): Promise<ProcessResult> };
  readonly network?: { fetch(request: NetworkRequest): Promise<NetworkResponse> };
  /**
   * For `interact` tools. With no answer yet, `ask` throws and the run waits; once there is one,
   * the handler runs again from its start. So let what it throws pass.
   */
  readonly interaction?: { ask(question: string): Promise<Json> };
  /** Notes for the receipt, and for `reconcile`. */
  readonly observations: {
    /** What earlier attempts of this call recorded, oldest first. */
    readonly recorded: readonly Json[];
    /** Resolves once the note is durable. */
    record(observation: Json): Promise<void>;
  };
  readonly media: MediaWriter;
}

/** All that a handler is given besides its arguments. It is frozen. */
export interface HandlerContext extends Services {
  readonly sessionId: SessionId;
  readonly callId: CallId;
  /** Who made the turn's request, if the application said. */
  readonly caller: string | undefined;
  /** The agent's name, or the automation node. */
  readonly nodeId: string;
  /** The attempt, from 0. */
  readonly generation: number;
  readonly capabilities: Capability;
  /** The declared footprint, with its paths resolved. */
  readonly footprint: Footprint;
  /** Aborts on a timeout or a cancel. */
  readonly signal: AbortSignal;
  /** The same in every attempt of this call, and in a retry of it that may be a repeat. */
  readonly idempotencyKey: string;
  /** If a person approved the call: what the tool's `basis` was then. */
  readonly basis: string | undefined;
}

/** A handler's account of what it did. More than its entry declared is a violation. */
export interface ToolExecution {
  readonly effect: Effect;
  readonly footprint: Footprint;
  readonly output: unknown;
  readonly artifacts?: readonly Json[];
  /** Set if the call failed. `output` then says how. */
  readonly failureCode?: string;
  /** With a failure: it is certain that nothing was done. */
  readonly outcome?: 'not_happened';
  /** The model's next move. */
  readonly followUp?: string;
}

/** What became of an interrupted call. */
export type Reconciliation =
  | { readonly outcome: 'happened'; readonly result?: unknown }
  | { readonly outcome: 'not_happened' | 'unknown' };

/** The code behind a catalog entry. */
export interface ToolHandler {
  readonly name: string;
  /** Defaults to `serial`, which runs alone. The others overlap as their footprints allow. */
  readonly concurrency?: 'parallel_read' | 'by_footprint' | 'serial';
  execute(args: unknown, call: HandlerContext): ToolExecution | Promise<ToolExecution>;
  readonly reconcile?: (
    args: unknown,
    call: HandlerContext,
  ) => Reconciliation | Promise<Reconciliation>;
  readonly basis?: (args: unknown, call: HandlerContext) => Promise<string>;
}

/** Thrown from an `interact` or `delegate` handler: the call stays open, and holds nothing. */
export class Suspension extends Error {
  static {
    recogniseCopies(this, 'Suspension', (value) => 'question' in value);
  }

  override readonly name = 'Suspension';
  readonly question: string | undefined;

  constructor(question?: string) {
    super('The call is suspended until someone answers. Do not catch this.');
    this.question = question;
  }
}
