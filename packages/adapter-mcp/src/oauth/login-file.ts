import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { digestOf } from '@tollgate/toolset/internal';
import { parseJson } from '@tollgate/types/internal';
import { z } from 'zod';

/** Longer than any request that is made under a lock, so its holder has died. */
const STALE_LOCK_MS = 45_000;
const LOCK_POLL_MS = 50;

/** What a login gave, and where to renew it. */
export interface Grant {
  readonly tokens: StoredOAuthTokens;
  /** Unless the settings name the client. */
  readonly client?: StoredOAuthClientInformation;
  readonly discovery: OAuthDiscoveryState;
}

/** What is kept of one server. */
export interface Login {
  readonly grant?: Grant;
  /** The scopes for the next login: those of the last, and those that the server has asked for. */
  readonly scope?: string;
  readonly resourceMetadataUrl?: string;
}

/** The SDK has checked the rest, before it was stored. */
const Stored = z.object({
  grant: z
    .looseObject({
      tokens: z.looseObject({ access_token: z.string() }),
      discovery: z.looseObject({ authorizationServerUrl: z.string() }),
    })
    .optional(),
  scope: z.string().optional(),
  resourceMetadataUrl: z.string().optional(),
});

/** One server's login, in a file that only its owner can read, and that processes share. */
export class LoginFile {
  readonly #path: string;

  /** The address is part of the file's name, so that no other server is sent its tokens. */
  constructor(folder: string, name: string, url: URL) {
    this.#path = join(folder, `${digestOf([name, url.href]).slice(0, 32)}.json`);
  }

  /** A damaged file counts as no login, which the next one replaces. */
  read(): Login {
    try {
      const login = parseJson(fs.readFileSync(this.#path, 'utf8'));
      return (Stored.safeParse(login).data ?? {}) as Login;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return {};
      throw error;
    }
  }

  /** Changes it under a lock: a refresh token may work only once, and a second use can revoke all. */
  async update(change: (login: Login) => Login | Promise<Login>): Promise<Login> {
    const folder = dirname(this.#path);
    if (fs.mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined) {
      fs.writeFileSync(join(folder, '.gitignore'), '*\n', { mode: 0o600 });
    }
    const [lock, draft] = [`${this.#path}.lock`, `${this.#path}.${process.pid}`];
    await take(lock);
    try {
      const login = await change(this.read());
      fs.writeFileSync(draft, JSON.stringify(login), { mode: 0o600, flush: true });
      fs.renameSync(draft, this.#path);
      return login;
    } finally {
      for (const path of [draft, lock]) fs.rmSync(path, { force: true });
    }
  }

  /** Gives whether it held tokens. */
  async clear(): Promise<boolean> {
    if (!fs.existsSync(this.#path)) return false;
    const hadTokens = this.read().grant !== undefined;
    await this.update(() => ({}));
    return hadTokens;
  }
}

/** `proper-lockfile` would not do: its signal handlers end a server that is still draining. */
async function take(lock: string): Promise<void> {
  for (;;) {
    try {
      return fs.writeFileSync(lock, '', { flag: 'wx', mode: 0o600 });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const takenAt = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - takenAt) > STALE_LOCK_MS) fs.rmSync(lock, { force: true });
    else await sleep(LOCK_POLL_MS);
  }
}
