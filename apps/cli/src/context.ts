import { userInfo } from 'node:os';
import type { HostOptions } from '@tollgate/host';
import type { Surroundings } from '@tollgate/host/internal';
import type { ExitCode, Io } from './io.ts';
import { yellow } from './terminal/line.ts';
import type { Output } from './terminal/output.ts';

/** The flags that several groups of commands share. */
export interface Flags extends Omit<HostOptions, keyof Omit<Surroundings, 'dataDir'>> {
  readonly json?: boolean;
  readonly by?: string;
  readonly tokenFile?: string;
  readonly conversation?: string;
  readonly attribute?: readonly string[];
}

/** What a command works with. `Own` are the flags that only it takes. */
export interface Context<Own = unknown> {
  readonly io: Io;
  readonly output: Output;
  readonly flags: Flags & Own;
}

/** A command. The parser has made sure that it has the flags and operands that it requires. */
export type Handler<Own = unknown> = (
  context: Context<Own>,
  ...operands: string[]
) => Promise<ExitCode>;

/** A command may open its project several times, and says each thing once. */
const warned = new WeakMap<Output, Set<string>>();

export function hostOptions({ io, output, flags }: Context): HostOptions {
  const { config, dataDir, workspace, baseUrl, model, allow } = flags;
  const said = warned.get(output) ?? new Set<string>();
  warned.set(output, said);
  function onWarning(message: string): void {
    if (!said.has(message)) output.note([[yellow(message)]]);
    said.add(message);
  }
  return {
    cwd: io.cwd(),
    env: io.env,
    onWarning,
    config,
    dataDir,
    workspace,
    baseUrl,
    model,
    allow,
  };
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
