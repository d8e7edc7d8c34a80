import { TollgateError } from '@tollgate/types';
import { Session } from './session.ts';
import type { ResolvedServer } from './settings/resolve.ts';

/** Long enough for `npx` to download a server. */
const DEFAULT_STARTUP_TIMEOUT_MS = 60_000;

/** A session that has just answered, and the tools that it listed. */
export interface Listing {
  readonly session: Session;
  readonly listed: readonly unknown[];
}

/** Keeps one server within reach, by replacing a session that has stopped answering. */
export class Server {
  readonly resolved: ResolvedServer;
  readonly #closed = new AbortController();
  /** Sessions whose closing has not finished. */
  readonly #sessions = new Set<Session>();
  #current: Session | undefined;
  #starting: Promise<Listing> | undefined;

  constructor(resolved: ResolvedServer) {
    this.resolved = resolved;
  }

  /** Lists the tools afresh. Listing changes nothing, so it is safe to retry on a new session. */
  async list(signal: AbortSignal): Promise<Listing> {
    const session = this.#current;
    if (!session) return this.start();
    try {
      return { session, listed: await session.list(signal) };
    } catch {
      signal.throwIfAborted();
      if (this.#current !== session) return this.list(signal);
      this.#current = undefined;
      // Another run's action may still get its answer there.
      void session.drained().then(() => this.#retire(session));
      return this.start();
    }
  }

  /** Opens a session. Calls that need one at the same time share it. */
  start(): Promise<Listing> {
    return (this.#starting ??= this.#start().finally(() => (this.#starting = undefined)));
  }

  async close(): Promise<void> {
    this.#closed.abort();
    this.#current = undefined;
    await Promise.all([...this.#sessions].map((session) => this.#retire(session)));
  }

  async #start(): Promise<Listing> {
    const { name, settings } = this.resolved;
    if (this.#closed.signal.aborted) {
      throw new TollgateError('mcp_closed', `The MCP server "${name}" has been closed.`);
    }
    const { startupTimeoutMs = DEFAULT_STARTUP_TIMEOUT_MS } = settings;
    const overdue = AbortSignal.timeout(Math.ceil(startupTimeoutMs));
    const signal = AbortSignal.any([overdue, this.#closed.signal]);
    const session = new Session(this.resolved);
    this.#sessions.add(session);
    try {
      await session.open(signal);
      const listed = await session.list(signal);
      this.#current = session;
      return { session, listed };
    } catch (error) {
      const reason = overdue.aborted
        ? `it did not answer within ${startupTimeoutMs} ms; if it is only slow, raise "startupTimeoutMs"`
        : session.explain(error);
      await this.#retire(session);
      throw this.#unavailable(reason, session.lastWords());
    }
  }

  /** It has no `cause`, which could quote a secret. */
  #unavailable(reason: string, lastWords: string): TollgateError {
    const { name, target } = this.resolved;
    const failed = target.kind === 'stdio' ? 'did not start' : 'could not be reached';
    const log = lastWords && ` It wrote:\n${lastWords}`;
    const message = `The MCP server "${name}" ${failed}: ${reason}.${log}`;
    return new TollgateError('mcp_server_unavailable', message);
  }

  async #retire(session: Session): Promise<void> {
    await session.close();
    this.#sessions.delete(session);
  }
}
