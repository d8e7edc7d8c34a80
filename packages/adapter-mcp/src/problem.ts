/** Why a tool, or all of an `optional` server, was left out. */
export interface McpProblem {
  readonly server: string;
  /** The server's own name for the tool. Absent if the whole server was left out. */
  readonly tool?: string;
  /** Stable, from an open set. */
  readonly code: string;
  /** Names the server and the tool, and is safe to print. */
  readonly message: string;
}
