// A server may ask questions in the middle of a request: before 2026-07-28 as requests of its own,
// and since then in a result, after which the request is made again with the answers.
import { setTimeout as sleep } from 'node:timers/promises';
import { isInputRequiredResult, isSpecType } from '@modelcontextprotocol/client';
import type { ElicitRequestParams, ElicitResult, InputRequest } from '@modelcontextprotocol/client';

const MAX_ROUNDS = 10;

/** Between rounds that ask nothing, with which a server says that it is not ready. */
const PAUSE_MS = 250;

/** Puts a server's question to whoever made the request. Since 2026-07-28, it has a `key`. */
export type Answerer = (
  params: ElicitRequestParams,
  signal: AbortSignal,
  key?: string,
) => Promise<ElicitResult>;

/** Stands in where there is no one to ask. */
export const nobody: Answerer = async () => ({ action: 'cancel' });

/** A question that does not name its request must not reach someone who made another. */
export function soleAnswerer(answerers: Iterable<Answerer>): Answerer {
  const [first = nobody, ...others] = new Set(answerers);
  return others.length === 0 ? first : nobody;
}

async function answer(
  key: string,
  { method, params }: InputRequest,
  answerer: Answerer,
  signal: AbortSignal,
): Promise<ElicitResult> {
  if (method === 'elicitation/create' && isSpecType.ElicitRequestParams(params)) {
    return answerer(params, signal, key);
  }
  throw new Error(`it asked for ${method} in a way that Tollgate does not offer`);
}

/**
 * Makes further rounds of a request until its result is complete. The SDK can too, but tells its
 * handlers nothing of the request that a question belongs to.
 */
export async function completed(
  first: unknown,
  sendAgain: (answers: Record<string, unknown>) => Promise<unknown>,
  answerer: Answerer,
  signal: AbortSignal,
): Promise<unknown> {
  let result = first;
  for (let round = 0; isInputRequiredResult(result); round++) {
    if (round === MAX_ROUNDS) throw new Error(`it still asked for more after ${round} rounds`);
    const answers: [string, ElicitResult][] = [];
    for (const [key, question] of Object.entries(result.inputRequests ?? {})) {
      answers.push([key, await answer(key, question, answerer, signal)]);
    }
    if (answers.length === 0) await sleep(PAUSE_MS, undefined, { signal });
    const inputResponses = answers.length > 0 ? Object.fromEntries(answers) : undefined;
    result = await sendAgain({ inputResponses, requestState: result.requestState });
  }
  return result;
}
