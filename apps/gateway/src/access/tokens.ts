import { webcrypto } from 'node:crypto';
import type { Audience } from '@tollgate/adapter-infra/wire';
import { errors, jwtVerify, SignJWT } from 'jose';
import { forbidden, unauthenticated } from '../http/refusal.ts';

const ISSUER = 'tollgate-gateway';

/** What a token says: under which lease it may do what. */
export interface Claims {
  readonly leaseId: string;
  readonly capabilities: readonly string[];
}

/** Signs and checks access tokens. Only this gateway reads them, so one secret key does both. */
export class Tokens {
  readonly #key: Promise<webcrypto.CryptoKey>;
  readonly #now: () => number;

  constructor(secret: Uint8Array, now: () => number) {
    const algorithm = { name: 'HMAC', hash: 'SHA-256' };
    this.#key = webcrypto.subtle.importKey('raw', secret, algorithm, false, ['sign', 'verify']);
    this.#now = now;
  }

  async sign(
    audience: Audience,
    { leaseId, capabilities }: Claims,
    expiresAtSeconds: number,
  ): Promise<string> {
    return new SignJWT({ capabilities })
      .setProtectedHeader({ alg: 'HS256' })
      .setIssuer(ISSUER)
      .setAudience(audience)
      .setSubject(leaseId)
      .setExpirationTime(expiresAtSeconds)
      .sign(await this.#key);
  }

  async verify(audience: Audience, token: string): Promise<Claims> {
    try {
      const { payload } = await jwtVerify<{ sub: string; capabilities: string[] }>(
        token,
        await this.#key,
        { algorithms: ['HS256'], issuer: ISSUER, audience, currentDate: new Date(this.#now()) },
      );
      return { leaseId: payload.sub, capabilities: payload.capabilities };
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw unauthenticated('The token has expired.');
      if (error instanceof errors.JWTClaimValidationFailed && error.claim === 'aud')
        throw forbidden('The token is for another audience.');
      throw unauthenticated('The token is missing, or is not from this gateway.');
    }
  }
}
