// Moves an editor's servers behind the proxy. A configuration gets committed, so it takes no secret:
// those stay with the editor, which hands them to the proxy as variables.
import { ServersForm } from '@tollgate/adapter-mcp/internal';
import type { Json, JsonObject } from '@tollgate/types';
import {
  isJsonObject,
  messageOf,
  namesSecret,
  parseOption,
  Redactor,
  referencesIn,
} from '@tollgate/types/internal';
import { configuredSecrets } from '../secrets.ts';
import { editorFault, readEditorFile } from './editor-file.ts';

const PROXY_NAME = 'tollgate';

/** What an editor fills in itself. Servers start in the configuration's folder. */
const EDITOR_VARIABLES = { '${workspaceFolder}': '.', '${userHome}': '${HOME}' };

/** Letters and digits in a run that no word or version has. */
const KEY_LIKE = /(?=[A-Za-z\d]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{16}|[\da-f]{8}(-[\da-f]{4}){3}-/;
const PATH_LIKE = /^([./~]|\$\{)/;

/**
 * Whether an argument or an address may be a secret that nothing marks as one. A wrong guess costs
 * only a variable, so this is quicker to think so than redaction is.
 */
function mayBeSecret(word: string, before: Json | undefined): boolean {
  if (PATH_LIKE.test(word) || word.includes('${')) return false;
  const named = /^([\w-]+)[=:] ?(?!\/\/)\S/.exec(word)?.[1];
  const flag =
    typeof before === 'string' && !word.startsWith('-') && /^--[\w-]+$/.exec(before)?.[0];
  return [named, flag].some((name) => name && namesSecret(name)) || KEY_LIKE.test(word);
}

/** The variables that the editor must give to the proxy, and each as it may be printed. */
class Handed {
  readonly values: Record<string, string> = {};
  readonly shown: Record<string, string> = {};

  /** Gives the reference that stands for the value from now on. */
  add(wanted: string, value: string, shown = value): string {
    const plain = wanted
      .toUpperCase()
      .replace(/\W/g, '_')
      .replace(/^(?=\d)/, '_');
    let name = plain;
    for (let count = 2; (this.values[name] ?? value) !== value; count++) name = `${plain}_${count}`;
    this.values[name] = value;
    this.shown[name] ??= shown;
    return `\${${name}}`;
  }
}

function withoutSecrets(name: string, server: JsonObject, handed: Handed): Json {
  const secrets = configuredSecrets({ mcpServers: { [name]: server } }, {})
    .map((secret) => secret.reveal())
    .filter(Boolean);
  const redactor = new Redactor(secrets);
  const own = isJsonObject(server.env) ? server.env : {};

  function convert(value: Json, path: readonly string[]): Json {
    if (Array.isArray(value)) return value.map((one: Json, at) => convert(one, [...path, `${at}`]));
    if (isJsonObject(value)) {
      const members = Object.entries(value).map(([key, one]) => [
        key,
        convert(one, [...path, key]),
      ]);
      return Object.fromEntries(members) as JsonObject;
    }
    if (typeof value !== 'string') return value;
    const [section = '', key = ''] = path;
    const variable =
      section === 'env' ? key : [name, section === 'headers' ? key : section].join('_');
    const before = section === 'args' ? (server.args as Json[])[Number(key) - 1] : undefined;
    const isSecret =
      secrets.some((one) => value.includes(one)) ||
      (/^args$|url$/i.test(section) && mayBeSecret(value, before));
    if (isSecret || redactor.redact(value) !== value)
      return handed.add(variable, value, `<copy ${[name, ...path].join('.')}>`);
    if (value.includes('${input:')) return handed.add(variable, value);
    let text = value;
    for (const [reference, meaning] of Object.entries(EDITOR_VARIABLES))
      text = text.replaceAll(reference, meaning);
    // An editor need not pass its environment on. A server fills in its own variables in `args`.
    for (const [referred, reference] of referencesIn(text))
      if (referred !== 'HOME' && !(section === 'args' && referred in own))
        text = text.replaceAll(reference, handed.add(referred, reference));
    return text;
  }
  return convert(server, []);
}

const isProxy = (server: Json): boolean =>
  isJsonObject(server) && /tollgate.*"proxy"/.test(JSON.stringify([server.command, server.args]));

/** An editor's servers, as they will be. */
export interface TakenOver {
  /** For `tollgate.yaml`. */
  readonly mcpServers: JsonObject;
  /** What takes their place in the editor's file, with a note for each secret. */
  readonly shown: JsonObject;
  /** Puts that there, with the secrets. */
  replace(): Promise<void>;
}

/** `proxy` is the command that starts the proxy, word by word. */
export async function takeOver(file: string, proxy: readonly string[]): Promise<TakenOver> {
  const editor = await readEditorFile(file);
  const theirs = Object.entries(editor.servers);
  if (theirs.some(([, server]) => isProxy(server)))
    throw editorFault(file, "it has the proxy already. Add servers to that proxy's configuration.");
  if (theirs.length === 0) throw editorFault(file, 'it has no server to take over.');
  try {
    parseOption(ServersForm, editor.servers, 'mcp_settings_invalid', [editor.key]);
  } catch (error) {
    throw editorFault(file, messageOf(error));
  }
  const handed = new Handed();
  const mcpServers = Object.fromEntries(
    theirs.map(([name, server]) => [name, withoutSecrets(name, server as JsonObject, handed)]),
  );
  const [command = '', ...args] = proxy;
  const entryWith = (env: JsonObject): JsonObject => ({
    [PROXY_NAME]: { command, args, ...(Object.keys(env).length > 0 && { env }) },
  });
  return {
    mcpServers,
    shown: { [editor.key]: entryWith(handed.shown) },
    replace: () => editor.replaceServers(entryWith(handed.values)),
  };
}
