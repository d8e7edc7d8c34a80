import { expandVariables, OptionError } from '@tollgate/types/internal';
import type { WrittenSettings } from './schema.ts';

export type Values = Readonly<Record<string, string>>;

/** The variables that fill in `${NAME}`. */
export type Variables = Readonly<Record<string, string | undefined>>;

/** Reads one server's values, and notes each secret among them. */
export class Reader {
  readonly found: [name: string, value: string][] = [];
  readonly server: string;
  readonly #env: Variables;

  constructor(server: string, env: Variables) {
    this.server = server;
    this.#env = env;
  }

  fault(path: readonly PropertyKey[], problem: string): OptionError {
    return new OptionError('mcp_settings_invalid', ['mcpServers', this.server, ...path], problem);
  }

  /** References to the variables in `kept` stay as they are. */
  text(written: unknown, path: readonly PropertyKey[], kept: Values = {}): string {
    const valueOf = (name: string, reference: string): string | undefined => {
      if (Object.hasOwn(kept, name)) return reference;
      const value = this.#env[name];
      if (value) this.found.push([name, value]);
      return value;
    };
    const text = expandVariables(String(written), valueOf, (problem) => this.fault(path, problem));
    if (text.includes('\0')) throw this.fault(path, 'must hold no NUL character.');
    if (text.includes('${input:')) {
      throw this.fault(path, 'nothing prompts for ${input:…} here; write ${VARIABLE} instead.');
    }
    return text;
  }

  values(written: WrittenSettings['env'], key: 'env' | 'headers'): Values {
    const entries = Object.entries(written ?? {}).map(([name, value]): [string, string] => {
      const text = this.text(value, [key, name]);
      return [name, key === 'headers' ? text.trim() : text];
    });
    this.found.push(...entries);
    return Object.fromEntries(entries);
  }
}
