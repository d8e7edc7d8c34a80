import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import type { FetchLike } from '@modelcontextprotocol/client';
import { TollgateError } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import type { Bearer, Challenge } from './bearers.ts';

/** A request was turned away, and no token could be had for it. It did nothing. */
export class Unauthorized extends TollgateError {}

/** The SDK passes some errors on as causes of its own. */
export function unauthorizedIn(error: unknown): Unauthorized | undefined {
  const cause = error instanceof Error ? error.cause : undefined;
  return [error, cause].find((one) => one instanceof Unauthorized);
}

function challengeOf(response: Response, hadToken: boolean): Challenge | undefined {
  if (response.status !== 401 && response.status !== 403) return undefined;
  const { error, scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
  const needsScope = response.status === 403;
  // Any other may want a key of its own under `headers`.
  const wantsToken = hadToken || /\bBearer\b/i.test(response.headers.get('www-authenticate') ?? '');
  const isChallenge = needsScope ? error === 'insufficient_scope' : wantsToken;
  return isChallenge ? { needsScope, scope, resourceMetadataUrl } : undefined;
}

function loginRequired(server: string, { needsScope, scope }: Challenge): Unauthorized {
  const word = /^\w[\w.-]*$/.test(server) ? server : `'${server.replaceAll("'", `'\\''`)}'`;
  const need = needsScope ? `a login with more scopes (${scope ?? 'not named'})` : 'a login';
  return new Unauthorized(
    'mcp_login_required',
    `it needs ${need}; run \`tollgate mcp login ${word}\``,
  );
}

/**
 * Sends a bearer's token with each request, and a renewed one if that is turned away. The SDK's own
 * way starts a login wherever it finds no token, and lets processes race for one refresh token.
 */
export function authorizedFetch(server: string, bearer: Bearer, send: FetchLike): FetchLike {
  async function attempt(url: string | URL, init: RequestInit, isLast: boolean): Promise<Response> {
    const token = bearer.token();
    const headers = new Headers(init.headers);
    if (token !== undefined) headers.set('authorization', `Bearer ${token}`);
    const response = await send(url, { ...init, headers });
    const challenge = challengeOf(response, token !== undefined || !bearer.noteForLogin);
    if (!challenge || (isLast && !bearer.noteForLogin)) return response;
    await response.body?.cancel();
    let isRenewed: boolean;
    try {
      isRenewed = !isLast && (await bearer.renew(token, challenge));
      if (!isRenewed) await bearer.noteForLogin?.(challenge);
    } catch (error) {
      const reason = `no token could be had for it: ${messageOf(error)}`;
      throw new Unauthorized('mcp_server_unavailable', reason);
    }
    if (isRenewed) return attempt(url, init, true);
    throw loginRequired(server, challenge);
  }
  return (url, init = {}) => attempt(url, init, false);
}
