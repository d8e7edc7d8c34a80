import type { Option } from 'commander';
import type { Handler } from '../context.ts';

/** Imports a command's handler. Help needs only definitions, so these import nothing else. */
export type Load = () => Promise<Handler<never>>;

/** A command that does something. */
interface Action {
  /** Its name and operands, such as `run <task>`. */
  readonly usage: string;
  readonly summary: string;
  /** Whether it is what its family's name alone does. */
  readonly isDefault?: boolean;
  readonly options: readonly Option[];
  /** Command lines, without `tollgate`. Only a command that has one is listed in help. */
  readonly examples: readonly string[];
  readonly load: Load;
  /** Others under its name, as `keys` has `keys list`. */
  readonly commands?: readonly Action[];
}

/** A command that only holds others, such as `policy`. */
interface Family {
  readonly usage: string;
  readonly summary: string;
  readonly commands: readonly Action[];
}

export type Definition = Action | Family;

/** Commands that help lists under one heading. */
export interface Group {
  readonly heading: string;
  readonly commands: readonly Definition[];
}
