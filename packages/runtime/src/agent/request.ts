import type { Schema } from '@tollgate/toolset';
import { compileSchema, deepFreeze } from '@tollgate/toolset/internal';
import type { CompiledSchema } from '@tollgate/toolset/internal';
import {
  ConversationId,
  EventId,
  InvocationId,
  InvocationSource,
  Lineage,
  RunId,
  RuntimeEvent,
  RuntimeInstanceId,
  SessionId,
  TurnId,
} from '@tollgate/types';
import type { Attributes, EventOf } from '@tollgate/types';
import {
  AttributesOption,
  listOf,
  MAX_ITEMS,
  Name,
  OptionError,
  Orchestration,
  parseOption,
  Quote,
  sized,
} from '@tollgate/types/internal';
import { z } from 'zod';
import { AuthorityOption, Text, UserText } from '../call/fields.ts';
import type { Authority } from '../call/fields.ts';
import { rewindsOf } from '../state/rewind.ts';

const MAX_CONTEXT_EVENTS = 50_000;
/** For the history that a request brings, as messages or as events. */
const HISTORY_LIMITS = { maxValues: 1_000_000, maxCharacters: 64 * 1024 * 1024, maxDepth: 128 };
export const MAX_ATTACHED_BYTES = 50 * 1024 * 1024;
const MAX_VOICE_BYTES = 16 * 1024 * 1024;

/** What to run. With only a `sessionId` and no `text`, it is a resume. */
export interface RunRequest<Output extends Schema | undefined = Schema | undefined> {
  readonly text?: string;
  /** Ids are minted when absent. */
  readonly sessionId?: string;
  /** Repeating it returns or resumes that invocation; with other content it is a conflict. */
  readonly invocationId?: string;
  /** Once the session has been deleted, a repeat of this `invocationId` in it is a conflict too. */
  readonly once?: boolean;
  readonly runId?: string;
  readonly turnId?: string;
  /** Defaults to `api`. */
  readonly source?: InvocationSource;
  readonly authority?: Authority;
  /** What the application says of the session. A later request may add keys, but not change one. */
  readonly attributes?: Attributes;
  readonly conversationId?: string;
  readonly runtimeInstanceId?: string;
  /** A label that every event of the turn carries. */
  readonly branch?: string;
  /** Name an earlier turn to retry, regenerate or branch it; add `parentSessionId` if it is in another session. */
  readonly lineage?: { readonly [Key in keyof Lineage]?: string };
  readonly quotes?: readonly {
    readonly text: string;
    readonly label?: string;
    readonly sourceTurnId?: string;
  }[];
  /** Says that `text` or `context` holds untrusted content, which taints the session as a quote does. */
  readonly tainted?: true;
  /** The model may repeat what it is told to a customer, so a refusal names no rule, total or approver. */
  readonly forCustomer?: true;
  /** Images, PDFs and text: at most 8, and 50 MiB in all. With no `mimeType`, the bytes decide. */
  readonly attachments?: readonly {
    readonly bytes: Uint8Array;
    readonly mimeType?: string;
    readonly name?: string;
  }[];
  /** At most 16 MiB. It reaches a model that takes audio, in this run only, and is never stored. */
  readonly voiceAudio?: { readonly bytes: Uint8Array; readonly mimeType: string };
  readonly orchestration?: { readonly mayDelegate: boolean; readonly agents?: readonly string[] };
  /** Earlier messages or events, for the model to read. They give no rights and start nothing. */
  readonly context?: readonly { readonly role: 'user' | 'assistant'; readonly text: string }[];
  readonly runtimeContext?: readonly RuntimeEvent[];
  /** The user's event, if it has been minted already. Its id, time, ids and text are kept. */
  readonly initialRuntimeEvent?: EventOf<'user_message'>;
  /** A resume that goes ahead only if the session is still at this run and event. */
  readonly continuation?: { readonly runId?: string; readonly lastEventId?: string };
  readonly abortSignal?: AbortSignal;
  /** The schema of a structured answer, which is then in the result's `output`. */
  readonly output?: Output;
}

const quotes = listOf(Quote.extend({ text: Text, label: Name.optional() }), MAX_ITEMS.quotes);
const ContextMessage = z.strictObject({ role: z.enum(['user', 'assistant']), text: Text });
const ContextEvent = sized(RuntimeEvent, HISTORY_LIMITS);

/** Without its parameters, such as a charset. */
const MimeType = z
  .string()
  .transform((type) => type.replace(/;.*/s, '').trim().toLowerCase())
  .pipe(z.string().regex(/^[\w.+-]{1,100}\/[\w.+-]{1,100}$/, 'must be a MIME type'));

const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array, 'must be bytes');

/** The caller keeps its own bytes, and may change or wipe them. */
const withOwnBytes = <Item extends { bytes: Uint8Array }>(item: Item): Item => ({
  ...item,
  bytes: new Uint8Array(item.bytes),
});

export const AttachmentsOption = listOf(
  z.strictObject({ bytes, mimeType: MimeType.optional(), name: Name.optional() }),
  MAX_ITEMS.attachments,
)
  .refine(
    (all) => all.reduce((sum, one) => sum + one.bytes.length, 0) <= MAX_ATTACHED_BYTES,
    'must be at most 50 MiB in all',
  )
  .transform((all) => all.map(withOwnBytes));

const voiceAudio = z
  .strictObject({
    bytes: bytes.refine(
      ({ length }) => length > 0 && length <= MAX_VOICE_BYTES,
      'must be 1 byte to 16 MiB',
    ),
    mimeType: MimeType.refine((type) => type.startsWith('audio/'), 'must be an audio type'),
  })
  .transform(withOwnBytes);

const RequestShape = z.strictObject({
  text: UserText.optional(),
  sessionId: SessionId.optional(),
  invocationId: InvocationId.optional(),
  once: z.boolean().optional(),
  runId: RunId.optional(),
  turnId: TurnId.optional(),
  source: InvocationSource.default('api'),
  authority: AuthorityOption.optional(),
  attributes: AttributesOption.optional(),
  conversationId: ConversationId.optional(),
  runtimeInstanceId: RuntimeInstanceId.optional(),
  branch: Name.optional(),
  lineage: Lineage.optional(),
  quotes: quotes.optional(),
  tainted: z.literal(true).optional(),
  forCustomer: z.literal(true).optional(),
  attachments: AttachmentsOption.optional(),
  voiceAudio: voiceAudio.optional(),
  orchestration: Orchestration.extend({
    agents: listOf(Name, MAX_ITEMS.agents).optional(),
  }).optional(),
  context: listOf(ContextMessage, MAX_ITEMS.context, HISTORY_LIMITS).default([]),
  runtimeContext: listOf(RuntimeEvent, MAX_CONTEXT_EVENTS, HISTORY_LIMITS).optional(),
  initialRuntimeEvent: RuntimeEvent.optional(),
  continuation: z
    .strictObject({ runId: RunId.optional(), lastEventId: EventId.optional() })
    .optional(),
  abortSignal: z.instanceof(AbortSignal).optional(),
  output: z.custom<Schema>(Boolean).optional(),
} satisfies Record<keyof RunRequest, z.ZodType>);

/** A request that has passed preflight. It is a frozen copy. */
export type CheckedRequest = Readonly<z.infer<typeof RequestShape>>;

const invalid = (key: keyof RunRequest, problem: string): OptionError =>
  new OptionError('request_invalid', [key], problem);

/** Fills the request in from its already minted event, with which it must agree. */
function adoptInitialEvent(request: RunRequest): RunRequest {
  // A caller without types may have passed nothing, which the schema reports.
  if ((request as RunRequest | undefined)?.initialRuntimeEvent === undefined) return request;
  const event = parseOption(ContextEvent, request.initialRuntimeEvent, 'request_invalid', [
    'initialRuntimeEvent',
  ]);
  if (event.type !== 'user_message')
    throw invalid('initialRuntimeEvent', 'must be a user_message.');
  const { sessionId, invocationId, runId, turnId, text, branch } = event;
  const adopted = { sessionId, invocationId, runId, turnId, text, branch };
  for (const key of Object.keys(adopted) as (keyof typeof adopted)[]) {
    if (request[key] !== undefined && request[key] !== adopted[key])
      throw invalid(key, 'differs from initialRuntimeEvent.');
  }
  return { ...request, ...adopted, quotes: request.quotes ?? event.quotes };
}

/** Whether a request goes on with the latest turn, and begins none. */
export function isResume({ text, voiceAudio, lineage }: CheckedRequest): boolean {
  return (text ?? voiceAudio) === undefined && rewindsOf(lineage).length === 0;
}

function checkCombination(request: CheckedRequest): void {
  const { sessionId, lineage, continuation, context, runtimeContext } = request;
  const text = request.text ?? request.voiceAudio;
  const hasExtras = Boolean(request.quotes?.length) || Boolean(request.attachments?.length);
  const [rewind, another] = rewindsOf(lineage);
  if (request.once && (sessionId === undefined || request.invocationId === undefined))
    throw invalid('once', 'give a sessionId and an invocationId, by which a repeat is known.');
  if (another) throw invalid('lineage', 'name only one turn to retry, regenerate or branch.');
  if (context.length > 0 && runtimeContext)
    throw invalid('context', 'give this or runtimeContext, not both.');
  if (rewind && (sessionId ?? lineage?.parentSessionId) === undefined)
    throw invalid('sessionId', 'say which session holds that turn.');
  if (rewind?.kind === 'branch' && text === undefined)
    throw invalid('text', 'a branch needs a new message.');
  if (rewind?.kind === 'regenerate' && (text !== undefined || hasExtras))
    throw invalid('text', 'a regeneration takes none; retry instead.');
  if (!isResume(request)) {
    if (continuation)
      throw invalid('continuation', 'a resume takes no new message; steer instead.');
    return;
  }
  if (sessionId === undefined)
    throw invalid('text', 'give the message to run, or a sessionId to resume.');
  if (hasExtras || context.length > 0 || runtimeContext)
    throw invalid('text', 'quotes, attachments and history need a message.');
}

/** Checks and freezes a request, or throws an error that names the field. */
export function checkRequest(given: RunRequest): {
  readonly request: CheckedRequest;
  readonly output: CompiledSchema | undefined;
} {
  const parsed = parseOption(RequestShape, adoptInitialEvent(given), 'request_invalid', []);
  const { abortSignal, output, runtimeContext, initialRuntimeEvent, ...plain } = parsed;
  const events =
    (runtimeContext ?? initialRuntimeEvent)
      ? structuredClone({ runtimeContext, initialRuntimeEvent })
      : {};
  const request = Object.freeze({ ...deepFreeze({ ...plain, ...events }), abortSignal, output });
  checkCombination(request);
  return { request, output: output && compileSchema(output, ['output']) };
}
