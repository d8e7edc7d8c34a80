import type { Effect } from '@tollgate/types';

/** The most that an agent may ever do, whatever its policy says. An empty scope allows nothing. */
export interface Capability {
  /** Tool names, or `*`. */
  readonly tools: readonly string[];
  readonly effects: readonly Effect[];
  /** Workspace paths. A folder covers what is under it, and `.` is the whole workspace. */
  readonly readPaths: readonly string[];
  readonly writePaths: readonly string[];
  /** Program names, or `*`. */
  readonly commands: readonly string[];
  /** Host names, `*.example.com` for what is under a domain, or `*`. */
  readonly hosts: readonly string[];
  /** Calls in one turn. */
  readonly maxCalls: number;
  /** Unix milliseconds. */
  readonly expiresAt: number;
  /** Whether any of it may be handed to a subagent. */
  readonly delegable: boolean;
}
