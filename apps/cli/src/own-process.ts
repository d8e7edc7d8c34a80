import { Console } from 'node:console';
import { syncBuiltinESMExports } from 'node:module';
import type { Io } from './io.ts';

/** What a module has under way gets this long, once the command has ended. */
const GRACE_MS = 500;

/** This process, which a command may come to share with the project's modules. */
export function ownProcess(): { readonly io: Io; readonly end: () => void } {
  const { stdout, stderr, env } = process;
  let isShared = false;

  /** Standard output carries MCP, a hook's answer or JSON, so what a module prints goes to the other. */
  function onLoadModules(): void {
    isShared = true;
    Object.defineProperty(process, 'stdout', { configurable: true, get: () => stderr });
    Object.assign(console, new Console(stderr));
    syncBuiltinESMExports();
  }

  /** A module's timer or connection pool must not keep a command that has ended alive. */
  function end(): void {
    if (!isShared) return;
    const exit = (): void => void setTimeout(() => process.exit(), GRACE_MS).unref();
    // A slow reader still gets all that was written.
    stdout.write('', () => stderr.write('', exit));
  }

  const io: Io = {
    // To open standard input has effects of its own, which only a command that reads it should have.
    get stdin() {
      return process.stdin;
    },
    stdout,
    stderr,
    env,
    onLoadModules,
    cwd: () => process.cwd(),
    on: (signal, listener) => process.on(signal, listener),
    off: (signal, listener) => process.off(signal, listener),
  };
  return { io, end };
}
