// A store cannot tell that it has been restored. A checkpoint from before, kept outside it, can.
import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { settingFault } from '@tollgate/adapter-local/internal/config-file';
import { codeOf, messageOf } from '@tollgate/types/internal';
import type { ProjectStore } from '../retention.ts';
import { keep, keptElsewhere, originOf, readCheckpoint } from './checkpoint-files.ts';
import type { CheckpointWebhook } from './checkpoint-webhook.ts';

/** Where a service's checkpoints come from, and where they go. */
export interface CheckpointPlaces {
  readonly keptFile: string;
  /** The operator's own, which is only read. */
  readonly givenFile?: string;
  readonly webhook?: CheckpointWebhook;
}

/** Any other failure to read, as for lack of descriptors, may pass by itself. */
const UNREADABLE = new Set(['ENOENT', 'EACCES', 'EPERM', 'EISDIR', 'ENOTDIR', 'ELOOP']);

/** A file's own fault, and not the store's: it cannot be read, or holds no checkpoint that counts. */
function faultOfFile(error: unknown): string {
  if (codeOf(error) === 'checkpoint_invalid') return messageOf(error);
  const { code = '' } = error as NodeJS.ErrnoException;
  if (UNREADABLE.has(code)) return `The file cannot be read (${code}).`;
  throw error;
}

/** Takes a store's checkpoints, and puts it on hold if it has lost what an earlier one had. */
export class Checkpoints {
  readonly #store: ProjectStore;
  readonly #places: CheckpointPlaces;
  readonly #warn: (message: string) => void;
  /** It stands in for a file that cannot be written, or that someone has removed. */
  #latest: string | undefined;
  #givenFault: string | undefined;
  /** Refused files in a folder that cannot be written. Each sets one hold, or none could be lifted. */
  readonly #unmovable = new Set<string>();

  constructor(store: ProjectStore, places: CheckpointPlaces, warn: (message: string) => void) {
    this.#store = store;
    this.#places = places;
    this.#warn = warn;
  }

  /** Before anything runs. A given file that cannot be used is a fault in the settings. */
  async checkAtStart(): Promise<void> {
    const { checkpoint = '' } = await this.#store.journal.log.head();
    for (const file of await keptElsewhere(this.#places.keptFile, originOf(checkpoint)))
      await this.#checkKept(file);
    await this.#checkKept(this.#places.keptFile);
    const fault = await this.#faultOf(this.#places.givenFile);
    if (fault) throw settingFault(['server', 'checkpoints', 'file'], fault);
  }

  /** Keeps and posts a new checkpoint, if the store has changed. */
  async take(): Promise<void> {
    const { runtime } = this.#store;
    const { keptFile, webhook } = this.#places;
    let checkpoint = await runtime.checkpoint();
    // The check comes last, so that no restore falls between it and the checkpoint that is kept.
    if (await this.#setsHold()) checkpoint = await runtime.checkpoint();
    this.#latest = checkpoint;
    webhook?.offer(checkpoint);
    const kept = existsSync(keptFile) ? await readCheckpoint(keptFile) : undefined;
    if (checkpoint !== kept) await keep(keptFile, checkpoint);
  }

  /** Whether it has found a loss, after which the log goes on under a new origin. */
  async #setsHold(): Promise<boolean> {
    const { runtime, journal } = this.#store;
    const endedOrigins = async (): Promise<number> =>
      (await journal.log.head()).endedOrigins.length;
    const before = await endedOrigins();
    await this.#checkKept(this.#places.keptFile);
    if (this.#latest !== undefined) await runtime.holdIfLost(this.#latest);
    const fault = await this.#faultOf(this.#places.givenFile);
    if (fault && fault !== this.#givenFault) this.#warn(`server.checkpoints.file: ${fault}`);
    this.#givenFault = fault;
    return (await endedOrigins()) > before;
  }

  /** One that cannot be checked may be the only sign of a restore, so a person must look. */
  async #checkKept(file: string): Promise<void> {
    if (this.#unmovable.has(file)) return;
    const fault = existsSync(file) && (await this.#faultOf(file));
    if (!fault) return;
    const reason = `A service cannot use the checkpoint that it had kept, so nothing shows that the store has not been restored or replaced. ${fault}`;
    await this.#store.runtime.hold({ by: 'tollgate', reason });
    const place = `${file}.refused-${Date.now()}`;
    await rename(file, place).catch(() => undefined);
    if (existsSync(file) && !existsSync(place)) this.#unmovable.add(file);
    const fate = existsSync(place) ? `It has been moved to ${place}.` : 'Move it away.';
    this.#warn(`${file} is refused. ${fault} ${fate}`);
  }

  /** Holds the store to a file's checkpoint, or says why the file cannot be used. */
  async #faultOf(file: string | undefined): Promise<string | undefined> {
    if (file === undefined) return undefined;
    try {
      await this.#store.runtime.holdIfLost(await readCheckpoint(file));
      return undefined;
    } catch (error) {
      return faultOfFile(error);
    }
  }
}
