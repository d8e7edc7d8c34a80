// The two sources of tokens that need no person at hand.
import {
  auth,
  ClientCredentialsProvider,
  computeScopeUnion,
  OAuthError,
  OAuthErrorCode,
  refreshAuthorization,
} from '@modelcontextprotocol/client';
import { fetchFn, keyAuthentication, registeredClient } from './client.ts';
import type { OAuthClient } from './client.ts';
import type { Grant, LoginFile } from './login-file.ts';
import type { SeenTokens } from './tokens.ts';

/** Answers with which an authorisation server says that a login is over. */
const ENDED = new Set<string>([
  OAuthErrorCode.InvalidGrant,
  OAuthErrorCode.InvalidClient,
  OAuthErrorCode.UnauthorizedClient,
]);

/** What a server said in turning a request away. */
export interface Challenge {
  /** The token is sound, but is for too little. */
  readonly needsScope: boolean;
  readonly scope?: string;
  readonly resourceMetadataUrl?: URL;
}

/** Gives the tokens for one server. */
export interface Bearer {
  token(): string | undefined;
  /** Gives whether there is now another token than the one that was turned away. */
  renew(refused: string | undefined, challenge: Challenge): Promise<boolean>;
  /** Notes what a person's next login must ask for. Absent if no login would help. */
  readonly noteForLogin?: (challenge: Challenge) => Promise<void>;
}

/** Scopes in the settings take the place of a server's suggestion, but not of its demand. */
const scopeAsked = (client: OAuthClient, { needsScope, scope }: Challenge): string | undefined =>
  needsScope || client.scope === undefined ? scope : undefined;

/** Tokens for Tollgate's own credentials. They are never stored. */
export function machineBearer(serverUrl: URL, client: OAuthClient, seen: SeenTokens): Bearer {
  const { clientId = '', clientSecret = '', issuer: expectedIssuer = '' } = client;
  const provider = Object.assign(
    new ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer, logger: {} }),
    { addClientAuthentication: keyAuthentication(client) },
  );
  const token = (): string | undefined => provider.tokens()?.access_token;
  let { scope } = client;
  let renewing: Promise<unknown> | undefined;
  return {
    token,
    async renew(refused, challenge) {
      if (token() !== refused) return true;
      scope = computeScopeUnion(scope, scopeAsked(client, challenge));
      const { resourceMetadataUrl } = challenge;
      renewing ??= auth(provider, { serverUrl, resourceMetadataUrl, scope, fetchFn }).finally(
        () => (renewing = undefined),
      );
      await renewing;
      seen.add(token());
      return true;
    },
  };
}

/** Asks the server that gave the grant, whichever the MCP server now names. */
async function refreshed(grant: Grant, client: OAuthClient): Promise<Grant | undefined> {
  const { tokens, discovery } = grant;
  const clientInformation = grant.client ?? registeredClient(client);
  const isItsIssuer = client.issuer === undefined || isSameIssuer(client.issuer, tokens.issuer);
  if (!tokens.refresh_token || !clientInformation || !isItsIssuer) return undefined;
  try {
    const renewed = await refreshAuthorization(discovery.authorizationServerUrl, {
      metadata: discovery.authorizationServerMetadata,
      resource: discovery.resourceMetadata?.resource,
      refreshToken: tokens.refresh_token,
      clientInformation,
      addClientAuthentication: keyAuthentication(client),
      fetchFn,
    });
    return { ...grant, tokens: { ...tokens, ...renewed } };
  } catch (error) {
    if (error instanceof OAuthError && ENDED.has(error.code)) return undefined;
    throw error;
  }
}

const isSameIssuer = (one: string, other = ''): boolean =>
  one.replace(/\/$/, '') === other.replace(/\/$/, '');

/** The tokens of a person's login. Each is read afresh, so a login or a logout counts at once. */
export function loginBearer(file: LoginFile, client: OAuthClient, seen: SeenTokens): Bearer {
  function token(): string | undefined {
    const { tokens, client: own } = file.read().grant ?? {};
    seen.add(tokens?.access_token, tokens?.refresh_token, tokens?.id_token, own?.client_secret);
    return tokens?.access_token;
  }
  return {
    token,
    async renew(refused, { needsScope }) {
      if (token() !== refused) return true;
      if (needsScope || refused === undefined) return false;
      const { grant } = await file.update(async (login) => {
        // Another process may have been first.
        if (login.grant?.tokens.access_token !== refused) return login;
        return { ...login, grant: await refreshed(login.grant, client) };
      });
      return grant !== undefined;
    },
    async noteForLogin(challenge) {
      await file.update((login) => ({
        ...login,
        scope: computeScopeUnion(login.scope, scopeAsked(client, challenge)),
        resourceMetadataUrl: challenge.resourceMetadataUrl?.href ?? login.resourceMetadataUrl,
      }));
    },
  };
}
