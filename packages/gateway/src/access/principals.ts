import { hash } from 'node:crypto';
import { settingFault } from '@tollgate/adapter-local/internal/config-file';
import { secretIn } from '../configuration/load.ts';
import type { Environment } from '../configuration/load.ts';
import type { Settings } from '../configuration/schema.ts';

const MIN_TOKEN_CHARACTERS = 24;

type Role = 'workloads' | 'callers';

/** Tokens are looked up by digest, so the time of a lookup says nothing of a token. */
const digestOf = (token: string): string => hash('sha256', token);

export function bearerIn(header = ''): string | undefined {
  return /^Bearer +(\S+)$/i.exec(header)?.[1];
}

/** The workloads and callers that the gateway knows, by their tokens. */
export class Principals {
  readonly #byDigest = new Map<string, { readonly role: Role; readonly name: string }>();

  constructor(settings: Settings, env: Environment) {
    for (const role of ['workloads', 'callers'] as const) {
      const entries = Object.entries(settings[role]);
      if (entries.length === 0)
        throw settingFault([role], 'name at least one, with a tokenEnv; nobody is let in without.');
      for (const [name, { tokenEnv }] of entries) this.#add(role, name, tokenEnv, env);
    }
  }

  /** The name of whoever has this role and the header's bearer token. */
  identify(role: Role, header: string | undefined): string | undefined {
    const principal = this.#byDigest.get(digestOf(bearerIn(header) ?? ''));
    return principal?.role === role ? principal.name : undefined;
  }

  /** Each caller's name, with the digest of their token. */
  callerDigests(): [caller: string, digest: string][] {
    const callers = [...this.#byDigest].filter(([, { role }]) => role === 'callers');
    return callers.map(([digest, { name }]) => [name, digest]);
  }

  #add(role: Role, name: string, variable: string, env: Environment): void {
    const place = [role, name, 'tokenEnv'];
    const token = secretIn(env, variable, place);
    if (token.length < MIN_TOKEN_CHARACTERS || token.includes(' ')) {
      const problem = `${variable} must hold ${MIN_TOKEN_CHARACTERS} characters or more, and no space`;
      throw settingFault(place, `${problem}; make one with "openssl rand -hex 32".`);
    }
    const twin = this.#byDigest.get(digestOf(token));
    if (twin)
      throw settingFault(place, `${twin.role}.${twin.name} has this token; give each its own.`);
    this.#byDigest.set(digestOf(token), { role, name });
  }
}
