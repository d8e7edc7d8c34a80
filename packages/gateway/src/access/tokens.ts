import { webcrypto } from 'node:crypto';
import type { Audience } from '@tollgate/adapter-infra/internal';
import { errors, jwtVerify, SignJWT } from 'jose';
import { LRUCache } from 'lru-cache';
import { forbidden, unauthenticated } from '../http/refusal.ts';

const ISSUER = 'tollgate-gateway';
const MAX_REMEMBERED_TOKENS = 10_000;

/** What a token says: under which lease it may do what. */
export interface Claims {
  readonly leaseId: string;
  readonly capabilities: readonly string[];
}

interface Verified extends Claims {
  readonly audience: Audience;
  readonly expiresAtSeconds: number;
}

/** Signs and checks access tokens. Only this gateway reads them, so one secret key does both. */
export class Tokens {
  readonly #key: Promise<webcrypto.CryptoKey>;
  readonly #now: () => number;
  /** A signature is checked once, since that takes a trip to another thread. */
  readonly #verified = new LRUCache<string, Verified>({ max: MAX_REMEMBERED_TOKENS });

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
    const known = this.#verified.get(token);
    if (known?.audience === audience && this.#now() < known.expiresAtSeconds * 1000) return known;
    try {
      const { payload } = await jwtVerify<{ sub: string; exp: number; capabilities: string[] }>(
        token,
        await this.#key,
        { algorithms: ['HS256'], issuer: ISSUER, audience, currentDate: new Date(this.#now()) },
      );
      const { sub: leaseId, exp: expiresAtSeconds, capabilities } = payload;
      this.#verified.set(token, { leaseId, capabilities, audience, expiresAtSeconds });
      return { leaseId, capabilities };
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw unauthenticated('The token has expired.');
      if (error instanceof errors.JWTClaimValidationFailed && error.claim === 'aud')
        throw forbidden('The token is for another audience.');
      throw unauthenticated('The token is missing, or is not from this gateway.');
    }
  }
}
