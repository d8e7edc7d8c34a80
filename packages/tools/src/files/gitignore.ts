import { PortFailure } from '@tollgate/ports';
import type { WorkspaceService } from '@tollgate/toolset/internal';
import ignore from 'ignore';
import type { Ignore } from 'ignore';
import { unlessTooComplex } from '../too-complex.ts';
import { textOf } from './text.ts';

const MAX_GITIGNORE_BYTES = 256 * 1024;
const TOO_SLOW = 'A .gitignore here takes too long to match. Simplify it, or use a command.';

interface Layer {
  /** Its folder's path with a slash, or nothing for the root. */
  readonly prefix: string;
  readonly rules: Ignore;
}

interface Entry {
  readonly path: string;
  readonly kind: string;
}

/** The .gitignore files that apply in a folder, the nearest first. */
export class IgnoreRules {
  readonly #layers: readonly Layer[];

  constructor(layers: readonly Layer[] = []) {
    this.#layers = layers;
  }

  /** The rules inside a folder. Rules that ignore the folder itself lapse: it was asked for. */
  async enter(workspace: WorkspaceService, folder: string, hasOwn: boolean): Promise<IgnoreRules> {
    const prefix = folder === '.' ? '' : `${folder}/`;
    const text = hasOwn ? await gitignoreAt(workspace, `${prefix}.gitignore`) : '';
    if (text === '' && this.#layers.length === 0) return this;
    return unlessTooComplex(TOO_SLOW, () => {
      const outer = this.#layers.filter(
        (layer) => !layer.rules.ignores(prefix.slice(layer.prefix.length)),
      );
      if (text === '') return new IgnoreRules(outer);
      const rules = ignore({ ignoreCase: false, allowRelativePaths: true }).add(text);
      return new IgnoreRules([{ prefix, rules }, ...outer]);
    });
  }

  keep<Kept extends Entry>(entries: readonly Kept[]): readonly Kept[] {
    if (this.#layers.length === 0) return entries;
    return unlessTooComplex(TOO_SLOW, () => entries.filter((entry) => !this.#ignores(entry)));
  }

  #ignores({ path, kind }: Entry): boolean {
    for (const { prefix, rules } of this.#layers) {
      const verdict = rules.test(path.slice(prefix.length) + (kind === 'folder' ? '/' : ''));
      if (verdict.ignored || verdict.unignored) return verdict.ignored;
    }
    return false;
  }
}

/** One that is missing, or that this agent may not read, has no rules. */
async function gitignoreAt(workspace: WorkspaceService, path: string): Promise<string> {
  try {
    return textOf((await workspace.read(path, { maxBytes: MAX_GITIGNORE_BYTES })).bytes);
  } catch (error) {
    if (isOutOfReach(error)) return '';
    throw error;
  }
}

/** Whether a failure concerns one path only, so that a walk can go on without it. */
export const isOutOfReach = (error: unknown): boolean =>
  error instanceof PortFailure &&
  error.code !== 'lease_revoked' &&
  ['not_found', 'forbidden', 'invalid'].includes(error.kind);
