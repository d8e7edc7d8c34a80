import { randomUUID } from 'node:crypto';
import { OperationContext, PortFailure } from '@tollgate/ports';
import type { NetworkService, WorkspaceSession } from '@tollgate/ports';
import { runWithWholeSecrets } from '@tollgate/ports/internal';
import type {
  Attributes,
  CallId,
  ExecutionId,
  Json,
  OperationId,
  SessionId,
} from '@tollgate/types';
import { sha256 } from '../digest.ts';
import { deepFreeze } from '../freeze.ts';
import { allows } from '../gate/capability.ts';
import type { PreparedCall } from './prepared-call.ts';
import { normalHost } from '../schedule/resource.ts';
import { faultIn } from '../schema/arguments.ts';
import { Suspension } from './handler.ts';
import type {
  CallHistory,
  HandlerContext,
  MediaWriter,
  Services,
  ToolProgress,
  WorkspaceService,
} from './handler.ts';
import { capOutput, OUTPUT_LIMITS } from './output.ts';

/** Where a call runs, and what its services are made from. */
export interface CallEnvironment {
  readonly sessionId: SessionId;
  readonly callId: CallId;
  readonly caller?: string;
  readonly attributes?: Attributes;
  readonly nodeId: string;
  readonly generation: number;
  /** Set for a retry, which has the key of the call that it retries. */
  readonly idempotencyKey?: string;
  /** That of the proposal which the gate started the call with. */
  readonly basis?: string;
  /** Without it, the model is taken to have seen nothing. `null` says that no model makes the call. */
  readonly history?: CallHistory | null;
  readonly signal: AbortSignal;
  readonly now: () => number;
  readonly operation: (signal: AbortSignal, deadline: number) => OperationContext;
  readonly workspace?: WorkspaceSession;
  readonly network?: NetworkService;
  /** The answers so far to this call's questions, in order. */
  readonly answers?: readonly Json[];
  /** What earlier attempts of this call have observed. */
  readonly observed?: readonly Json[];
  readonly media?: MediaWriter;
  readonly observe: (observation: Json) => Promise<void>;
  readonly onProgress?: (progress: ToolProgress) => unknown;
}

/** The life of one attempt. */
export interface Attempt {
  readonly signal: () => AbortSignal;
  /** Begins one use of a service, or throws if the attempt is over or its lease revoked. */
  readonly begin: () => OperationContext;
  readonly onServiceError: (error: unknown) => void;
  /** A person, and not a rule, let the call start. */
  readonly isApproved: boolean;
}

export function refusal(code: string, message: string): PortFailure {
  return new PortFailure({ kind: 'forbidden', code, message, commit: 'not_committed' });
}

const NEVER_ABORTED = new AbortController().signal;

export const NO_HISTORY: CallHistory = {
  versionsSeen: () => [],
  wholeResult: async () => undefined,
};

async function nowhereToRecord(): Promise<never> {
  throw refusal('observations_unavailable', 'This call has nowhere to record an observation.');
}

/** Fills in what a loop of the user's own has left out. */
export function completeEnvironment(given: Partial<CallEnvironment>): CallEnvironment {
  const { sessionId = 'session' as SessionId, callId = randomUUID() as CallId } = given;
  const { nodeId = 'main', generation = 0, signal = NEVER_ABORTED, now = Date.now } = given;
  const ownOperation: CallEnvironment['operation'] = (callSignal, deadline) =>
    new OperationContext({
      operationId: randomUUID() as OperationId,
      executionId: callId as string as ExecutionId,
      signal: callSignal,
      deadline,
      now,
    });
  const { operation = ownOperation, observe = nowhereToRecord } = given;
  return { ...given, sessionId, callId, nodeId, generation, signal, now, operation, observe };
}

/** Freezes a service, and has the attempt told of whatever its methods throw. */
function service<Service extends object>({ onServiceError }: Attempt, members: Service): Service {
  for (const [name, member] of Object.entries(members)) {
    if (typeof member !== 'function') continue;
    const method = member as (...args: unknown[]) => Promise<unknown>;
    Reflect.set(members, name, (...args: unknown[]) =>
      method(...args).catch((error: unknown) => {
        onServiceError(error);
        throw error;
      }),
    );
  }
  return Object.freeze(members);
}

const undeclared = (access: string): PortFailure =>
  refusal(
    'undeclared_access',
    `This call may not ${access}: that is outside its footprint or capability.`,
  );

function workspaceService(
  session: WorkspaceSession,
  { capability }: PreparedCall,
  attempt: Attempt,
): WorkspaceService {
  const { begin } = attempt;
  async function within(scope: 'readPaths' | 'writePaths', path: string): Promise<string> {
    const resolved = await session.resolve(begin(), path);
    if (allows(capability, scope, resolved)) return resolved;
    throw undeclared(`${scope === 'readPaths' ? 'read' : 'write'} file:${resolved}`);
  }
  return service<WorkspaceService>(attempt, {
    async read(given, range) {
      const path = await within('readPaths', given);
      return session.read(begin(), { ...range, path });
    },
    async write(given, content, { replaces } = {}) {
      const path = await within('writePaths', given);
      // The gate asked only about the paths that the footprint names, as they were then.
      if (!attempt.isApproved && (await session.runsUnsandboxed(begin(), path))) {
        throw refusal(
          'path_runs_unsandboxed',
          `${path} can run outside the sandbox, so a person must approve a change to it. Use write_file or edit_file, which ask.`,
        );
      }
      return session.write(begin(), {
        path,
        bytes: typeof content === 'string' ? Buffer.from(content) : content,
        replaces,
      });
    },
    async list(given, extent) {
      const path = await within('readPaths', given);
      return session.list(begin(), { ...extent, path });
    },
  });
}

function servicesOf(call: PreparedCall, environment: CallEnvironment, attempt: Attempt): Services {
  const { capability } = call;
  const { redactor, redact } = call.valid.secrets;
  const { workspace, network, media, answers = [], observed = [], observe } = environment;
  const { begin } = attempt;
  const services: { -readonly [Name in keyof Services]: Services[Name] } = {
    media: service<MediaWriter>(attempt, {
      async writeImage(image) {
        begin();
        if (!media) throw refusal('media_unavailable', 'This call has nowhere to put an image.');
        return media.writeImage(image);
      },
    }),
    observations: service(attempt, {
      recorded: deepFreeze([...observed]),
      async record(observation: Json) {
        begin();
        const fault = faultIn(observation);
        if (fault) throw refusal('observation_invalid', `An observation's values ${fault}.`);
        const text = JSON.stringify(observation) as string | undefined;
        if (text === undefined || Buffer.byteLength(text) > OUTPUT_LIMITS.maxBytes) {
          throw refusal(
            'observation_invalid',
            `An observation must be JSON of at most ${OUTPUT_LIMITS.maxBytes} bytes.`,
          );
        }
        // Known secrets only, since `reconcile` may need a token that a service handed out.
        await observe(redactor.redactJson(JSON.parse(text) as Json, 'redactKnown'));
      },
    }),
  };
  if (workspace && capability.readPaths.length + capability.writePaths.length > 0) {
    services.workspace = workspaceService(workspace, call, attempt);
  }
  if (workspace && capability.commands.length > 0) {
    services.process = service<NonNullable<Services['process']>>(attempt, {
      async run(invocation) {
        if (!allows(capability, 'commands', invocation.command))
          throw undeclared(`run ${invocation.command}`);
        const result = await runWithWholeSecrets(
          (asked) => workspace.execute(begin(), asked, capability),
          invocation,
          redactor,
        );
        if (result.redacted) call.valid.secrets.noteRedaction();
        return result;
      },
    });
  }
  if (network && capability.hosts.length > 0) {
    const checkUrl = ({ hostname }: URL): void => {
      // A redirect is a new access, and the lease may have been revoked since the first.
      begin();
      if (!allows(capability, 'hosts', normalHost(hostname)))
        throw undeclared(`reach host:${hostname}`);
    };
    services.network = service<NonNullable<Services['network']>>(attempt, {
      async fetch(request) {
        checkUrl(new URL(request.url));
        return network.fetch(begin(), request, checkUrl);
      },
    });
  }
  if (capability.effects.includes('interact')) {
    let asked = 0;
    services.interaction = service(attempt, {
      async ask(question: string) {
        begin();
        const answer = answers[asked++];
        if (answer === undefined) throw new Suspension(capOutput(redact(question)));
        return structuredClone(answer);
      },
    });
  }
  return services;
}

/** Services are closures, so printing a context shows which exist and nothing of their insides. */
export function handlerContext(
  call: PreparedCall,
  environment: CallEnvironment,
  attempt: Attempt,
): HandlerContext {
  const { sessionId, callId, caller, nodeId, generation, history = NO_HISTORY } = environment;
  const { redact } = call.valid.secrets;
  return Object.freeze({
    sessionId,
    callId,
    caller,
    attributes: Object.freeze({ ...environment.attributes }),
    nodeId,
    generation,
    capabilities: call.capability,
    footprint: call.footprint,
    redact,
    progress(given: ToolProgress) {
      const { progress, total, message } = given;
      const tell = async (): Promise<unknown> =>
        environment.onProgress?.({ progress, total, message: message && redact(message) });
      // A listener's fault must not look like a failure of the action.
      tell().catch(() => undefined);
    },
    idempotencyKey: environment.idempotencyKey ?? idempotencyKeyOf(sessionId, callId),
    basis: environment.basis,
    history: history === null ? undefined : Object.freeze(history),
    get signal() {
      return attempt.signal();
    },
    ...servicesOf(call, environment, attempt),
  });
}

/** The key that a downstream service sees for a call. It depends on these two ids alone. */
export function idempotencyKeyOf(sessionId: SessionId, callId: CallId): string {
  return sha256(`${sessionId}\n${callId}`).slice(0, 32);
}
