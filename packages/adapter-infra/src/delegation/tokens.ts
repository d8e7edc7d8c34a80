import { PortFailure } from '@tollgate/ports';
import type { OperationContext } from '@tollgate/ports';
import { within } from '@tollgate/ports/internal';
import type { z } from 'zod';
import type { Bearer } from '../client/client.ts';
import type { Minted } from '../wire/bodies.ts';

/** The share of a token's life after which it is replaced. */
const FRESH_SHARE = 0.5;

type Mint = (operation: OperationContext) => Promise<z.output<typeof Minted>>;

/** Waits for another operation's work, but not past this one's cancel or deadline. */
async function join<Value>(
  operation: OperationContext,
  work: Promise<Value>,
): Promise<Value | undefined> {
  const timeoutMs = operation.remaining();
  try {
    return await within(work, { timeoutMs, signal: operation.signal });
  } catch (error) {
    // The other operation's cancel or deadline is no reason for this one to fail.
    if (error instanceof PortFailure && ['canceled', 'timeout'].includes(error.kind))
      return undefined;
    throw error;
  }
}

/** An age by both clocks: the monotonic one stops while a machine sleeps, and the other is set back. */
function startAgeing(): () => number {
  const [wall, monotonic] = [Date.now(), performance.now()];
  return () => Math.max(Date.now() - wall, performance.now() - monotonic);
}

/** The token of one audience under one lease: cached, with one refresh in flight. */
export function cachedToken(mint: Mint): Bearer {
  let cached: { readonly token: string; readonly isFresh: () => boolean } | undefined;
  let refreshing: Promise<string> | undefined;

  async function refresh(operation: OperationContext): Promise<string> {
    const ageMs = startAgeing();
    const { accessToken, expiresInSeconds } = await mint(operation);
    cached = { token: accessToken, isFresh: () => ageMs() < expiresInSeconds * 1000 * FRESH_SHARE };
    return accessToken;
  }

  return async (operation, refused) => {
    if (cached?.token === refused) cached = undefined;
    if (cached?.isFresh()) return cached.token;
    while (refreshing) {
      const token = await join(operation, refreshing);
      if (token !== undefined) return token;
    }
    refreshing = refresh(operation).finally(() => (refreshing = undefined));
    return refreshing;
  };
}
