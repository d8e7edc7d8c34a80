import { capOutput, faultIn, parseArguments, storedResult } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import { isJsonObject, parseOption, REDACTED, refuseRoundedIds } from '@tollgate/types/internal';
import type { Json, JsonObject, Principal, RequestId, SessionId } from '@tollgate/types';
import type { Answer } from '@tollgate/types/internal';
import { z } from 'zod';
import { keepApart, markedIn, wholeArguments, withSecretsBack } from '../calls/secret-arguments.ts';
import type { Setup } from '../setup/setup.ts';
import {
  addressed,
  disqualification,
  refusalOf,
  requestClosed,
  requestHashOf,
  requestNotFound,
  sessionOfRequest,
} from '../state/request.ts';
import { present } from '../state/state.ts';
import type { Call, SessionState } from '../state/state.ts';
import { ActorOption } from './principal.ts';
import { deliverIfUnheld, send } from './send.ts';
import type { Letter } from './send.ts';
import { placementOf } from './waiting.ts';

const MAX_ANSWER_BYTES = 1024 * 1024;

const jsonValue = z
  .custom<Json>((value) => value !== undefined && !faultIn(value), {
    error: 'must be a JSON value',
    abort: true,
  })
  .transform((value) => JSON.stringify(value))
  .refine(
    (text) => Buffer.byteLength(text) <= MAX_ANSWER_BYTES,
    `must be at most ${MAX_ANSWER_BYTES} bytes`,
  )
  .transform((text) => JSON.parse(text) as Json)
  .superRefine(refuseRoundedIds);

const asResult = z.unknown().transform((value) => storedResult(value));

/** Only `false` is stored, since it alone changes what an answer counts for. */
const SelfApproval = z
  .boolean()
  .default(true)
  .transform((may) => (may ? undefined : may));

/** Each way to answer, from its options to what is sent. */
const ANSWERS = {
  approve: z
    .strictObject({
      by: ActorOption,
      args: jsonValue.refine(isJsonObject, 'must be an object').optional(),
      selfApproval: SelfApproval,
    })
    .transform(({ by, ...rest }) => ({ by, answer: { kind: 'approve', ...rest } as const })),
  deny: z
    .strictObject({
      by: ActorOption,
      reason: z
        .string()
        .transform((text) => capOutput(text))
        .optional(),
    })
    .transform(({ by, reason }) => ({ by, answer: { kind: 'deny', reason } as const })),
  reply: z
    .strictObject({ by: ActorOption, value: jsonValue })
    .transform(({ by, value }) => ({ by, answer: { kind: 'reply', value } as const })),
  settle: z
    .strictObject({
      by: ActorOption,
      outcome: z.enum(['happened', 'not_happened']),
      selfApproval: SelfApproval,
      result: asResult.optional(),
    })
    .transform(({ by, result, ...rest }) => ({
      by,
      answer: { kind: 'settle', ...rest, result: result?.text, shown: result?.shown } as const,
    })),
} satisfies Record<Answer['kind'], z.ZodType<{ by: Principal; answer: Answer }>>;

/**
 * An edit as it is stored. An approver is told of a slip at once. The gate checks again, since this
 * process may lack the tool.
 */
async function checkedEdit(
  { agents, store }: Setup,
  sessionId: SessionId,
  call: Call,
  edited: JsonObject,
): Promise<{ readonly args: Json; readonly keptApart?: string }> {
  const { facts, concealed } = present(call.approval, 'approval').proposal;
  const { agent, tool } = facts;
  if (call.phase === 'started') {
    throw new TollgateError(
      'arguments_invalid',
      'This call may have happened already, so its arguments cannot change.',
    );
  }
  const dispatcher = agents.get(agent)?.dispatcher;
  const whole = concealed && (await wholeArguments(store, sessionId, call));
  const args = whole
    ? (withSecretsBack(edited, facts.args, JSON.parse(whole) as Json) ?? {})
    : edited;
  const text = JSON.stringify(args);
  if (concealed && text.includes(REDACTED)) {
    const message = `The arguments hold ${REDACTED} in a text or a list that you changed. Give the value that it stands for.`;
    throw new TollgateError('arguments_invalid', message);
  }
  const checked = dispatcher?.catalog.find(tool)
    ? await dispatcher.validate(tool, text)
    : parseArguments(text);
  if ('problem' in checked) throw new TollgateError('arguments_invalid', checked.problem);
  const schema = dispatcher?.catalog.find(tool)?.schema;
  const writeOnly = schema?.writeOnlyIn(args) ?? (concealed ? markedIn(facts.args) : []);
  const stored = await keepApart(store, sessionId, text, writeOnly);
  return { args: JSON.parse(stored.arguments) as Json, keptApart: stored.keptApart };
}

/** Stores a signed answer to an open request. Of two that race to close it, one gets a conflict. */
export async function sendAnswer(
  setup: Setup,
  kind: Answer['kind'],
  id: string,
  options: unknown,
): Promise<void> {
  const { by, answer } = parseOption(ANSWERS[kind], options, 'answer_invalid', []);
  const sessionId = typeof id === 'string' ? sessionOfRequest(id) : undefined;
  if (!sessionId) throw requestNotFound(id);
  const requestId = id as RequestId;

  async function letterFor(state: SessionState): Promise<Letter> {
    const given = { requestId, by, answer };
    const refusal = refusalOf(state, given);
    if (refusal) throw refusal;
    if (kind !== 'settle' && (await placementOf(setup.store, state)).overruled)
      throw requestClosed(requestId);
    const call = present(state.requests.get(requestId), 'request');
    const unqualified = disqualification(call, given);
    if (unqualified) throw unqualified;
    const edited = answer.kind === 'approve' && isJsonObject(answer.args) && answer.args;
    return {
      type: 'request_answered',
      requestId,
      requestHash: requestHashOf(present(addressed(state, given), 'request')),
      by,
      answer: edited
        ? { ...answer, ...(await checkedEdit(setup, state.sessionId, call, edited)) }
        : answer,
    };
  }
  const key = setup.newId();
  await send(setup, sessionId, letterFor, key);
  // A run can close the request between the look and the store. Whoever denied must hear of that.
  const after = (await deliverIfUnheld(setup, sessionId)) ?? (await setup.store.peek(sessionId));
  if (after.ignoredAnswers.has(key)) throw requestClosed(requestId);
}
