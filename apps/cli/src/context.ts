import { userInfo } from 'node:os';
import type { HostOptions } from '@tollgate/host';
import type { ExitCode, Io } from './io.ts';
import type { Output } from './terminal/output.ts';

/** Every flag of every command. `program.ts` says which command takes which. */
export interface Flags extends Omit<HostOptions, 'cwd' | 'env'> {
  readonly json?: boolean;
  readonly session?: string;
  readonly by?: string;
  readonly args?: string;
  readonly reason?: string;
  readonly outcome?: 'happened' | 'not_happened';
  readonly result?: string;
  readonly limit?: number;
  readonly key?: readonly string[];
  readonly head?: string;
}

/** What a command works with. */
export interface Context {
  readonly io: Io;
  readonly output: Output;
  readonly flags: Flags;
}

/** A command. The parser has made sure that it has the operands that it requires. */
export type Handler = (context: Context, ...operands: string[]) => Promise<ExitCode>;

export function hostOptions({ io, flags }: Context): HostOptions {
  const { config, dataDir, workspace, baseUrl, model, allow } = flags;
  return { cwd: io.cwd(), env: io.env, config, dataDir, workspace, baseUrl, model, allow };
}

/** Who is at the keyboard, as the journal will record it. */
export function personOf({ io, flags }: Context): string {
  try {
    return flags.by ?? userInfo().username;
  } catch {
    // A container can run as a user that has no name.
    return io.env.USER || 'unknown';
  }
}
