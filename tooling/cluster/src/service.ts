import { rm } from 'node:fs/promises';
import type { Program } from './program.ts';

/** A server on a loopback port, with its data in a scratch folder. */
export interface Service {
  /** What a client connects to. It stays the same over restarts. */
  readonly address: string;
  /** Stops it with no warning and no checkpoint, as a crash would. */
  crash(): Promise<void>;
  /** Starts it again on the data that it had. */
  start(): Promise<void>;
  /** Stops it, and deletes its data. */
  remove(): Promise<void>;
}

interface Recipe {
  readonly address: string;
  readonly folder: string;
  readonly crashSignal: NodeJS.Signals;
  readonly launch: () => Program;
  /** Rejects while the server is not ready. */
  readonly probe: () => Promise<unknown>;
}

/** Starts a server, and waits until it answers. */
export async function startService(recipe: Recipe): Promise<Service> {
  let program: Program | undefined;
  const isReady = (): Promise<boolean> =>
    recipe.probe().then(
      () => true,
      () => false,
    );

  const service: Service = {
    address: recipe.address,
    async crash() {
      await program?.stop(recipe.crashSignal);
    },
    async start() {
      program = recipe.launch();
      await program.until('it was ready', isReady);
    },
    async remove() {
      await service.crash();
      await rm(recipe.folder, { recursive: true, force: true });
    },
  };
  await service.start().catch(async (error: unknown) => {
    await service.remove();
    throw error;
  });
  return service;
}
