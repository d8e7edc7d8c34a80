/** What an engine drives. A runtime is one. */
export interface Advancer {
  /**
   * Runs a session until it waits or ends, if it has anything to do; so calling it too often is
   * harmless. False if it must be called again, because the session is held or the run was cut short.
   */
  advance(sessionId: string): Promise<boolean>;
  /** The sessions that have something to do, and no holder. */
  due(): AsyncIterable<string>;
  /**
   * Starts what the clock has made due, such as automations. At least one worker calls it early in
   * each minute. It must be harmless to call it twice, and must make up for a call that was missed.
   */
  tick?(): Promise<void>;
}

/**
 * Decides where and when sessions run. It keeps ids at most: the journal says what is to be done, so
 * an engine that sweeps `due` also finds work whose `wake` was lost in a crash.
 */
export interface Engine {
  /** Has some worker call `advance` for the session, after this call began, if `due` lists it. */
  wake(sessionId: string): Promise<void>;
  /** Makes this process a worker. It resolves once the worker has started. */
  work(advancer: Advancer): Promise<void>;
  /** Starts no more work, and waits for what is under way. Drain the runtime to make that soon. */
  close(): Promise<void>;
}
