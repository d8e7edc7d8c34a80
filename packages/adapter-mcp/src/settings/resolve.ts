import { validateHeaderName, validateHeaderValue } from 'node:http';
import { resolve } from 'node:path';
import { DEFAULT_INHERITED_ENV_VARS } from '@modelcontextprotocol/client/stdio';
import { digestOf } from '@tollgate/toolset/internal';
import { expandVariables, OptionError, Redactor } from '@tollgate/types/internal';
import type { WrittenSettings } from './schema.ts';

const NEVER_SECRET = [...DEFAULT_INHERITED_ENV_VARS, 'PWD', 'Accept', 'Content-Type'];

type Values = Readonly<Record<string, string>>;

/** A program to start. */
export interface Program {
  readonly kind: 'stdio';
  readonly command: string;
  readonly args: string[];
  readonly env: Values;
  readonly cwd: string;
}

/** An address to reach. */
export interface Endpoint {
  readonly kind: 'http' | 'sse';
  readonly url: URL;
  readonly headers: Values;
}

/** A server's settings, with their variables filled in. */
export interface ResolvedServer {
  readonly name: string;
  readonly settings: WrittenSettings;
  readonly target: Program | Endpoint;
  readonly redactor: Redactor;
  /** The name of a variable or header whose value stands in a text. */
  readonly secretIn: (text: string) => string | undefined;
  /** Part of each tool's digest, so an approval does not carry over to another program or URL. */
  readonly origin: string;
}

/** What settings are read against. */
export interface Surroundings {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly cwd: string;
}

/** Reads one server's values, and notes each secret among them. */
class Reader {
  readonly found: [name: string, value: string][] = [];
  readonly #server: string;
  readonly #env: Surroundings['env'];

  constructor(server: string, env: Surroundings['env']) {
    this.#server = server;
    this.#env = env;
  }

  fault(path: readonly PropertyKey[], problem: string): OptionError {
    return new OptionError('mcp_settings_invalid', ['mcpServers', this.#server, ...path], problem);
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

function programOf(settings: WrittenSettings, reader: Reader, around: Surroundings): Program {
  const own = reader.values(settings.env, 'env');
  const inherited = DEFAULT_INHERITED_ENV_VARS.flatMap((name): [string, string][] => {
    const value = around.env[name];
    return value === undefined ? [] : [[name, value]];
  });
  return {
    kind: 'stdio',
    command: reader.text(settings.command, ['command']),
    // Some servers fill in their own variables, which keeps secrets off the command line.
    args: (settings.args ?? []).map((value, index) => reader.text(value, ['args', index], own)),
    env: { ...Object.fromEntries(inherited), ...own },
    cwd: resolve(around.cwd, reader.text(settings.cwd ?? '.', ['cwd'])),
  };
}

function endpointOf(settings: WrittenSettings, address: string, reader: Reader): Endpoint {
  const url = URL.parse(reader.text(address, ['url']));
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw reader.fault(['url'], 'must be a URL that starts with https:// or http://.');
  }
  if (url.username || url.password) {
    throw reader.fault(['url'], 'must hold no user name or password; use "headers".');
  }
  const headers = reader.values(settings.headers, 'headers');
  for (const [name, value] of Object.entries(headers)) {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw reader.fault(['headers'], 'each needs a plain name, and one line of ASCII text.');
    }
  }
  const transport = settings.type ?? settings.transport ?? settings.transportType;
  const isOlder = typeof transport === 'string' && transport.toLowerCase() === 'sse';
  return { kind: isOlder ? 'sse' : 'http', url, headers };
}

/** Fills in a server's variables, or throws the first fault with its place. */
export function resolveServer(
  name: string,
  settings: WrittenSettings,
  around: Surroundings,
): ResolvedServer {
  const reader = new Reader(name, around.env);
  const address = settings.url ?? settings.serverUrl ?? settings.httpUrl;
  const target =
    address === undefined
      ? programOf(settings, reader, around)
      : endpointOf(settings, address, reader);
  const open = [...NEVER_SECRET, ...(settings.notSecret ?? [])].map((key) => key.toLowerCase());
  const secrets = reader.found.filter(([key]) => !open.includes(key.toLowerCase()));
  const redactor = new Redactor(secrets.map(([, value]) => value));
  const secretIn = (text: string): string | undefined =>
    redactor.redactKnown(text) === text
      ? undefined
      : secrets.find(([, value]) => new Redactor([value]).redactKnown(text) !== text)?.[0];
  const written = JSON.stringify([address, settings.command, settings.args, settings.cwd]);
  const origin = `mcp:${name}#${digestOf(redactor.redactKnown(written)).slice(-16)}`;
  return { name, settings, target, redactor, secretIn, origin };
}
