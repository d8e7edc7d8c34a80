// A call must run with the arguments that it was given, perhaps days later and in another process.
// Those that hold a secret wait in the blob store, which no export has and the turn's end clears.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '@tollgate/toolset/internal';
import type { AssistantPart, Json, JsonObject, SessionId } from '@tollgate/types';
import { isJsonObject, REDACTED, replaced, textsIn } from '@tollgate/types/internal';
import type { Path } from '@tollgate/types/internal';
import type { SessionStore } from '../journal/session-store.ts';
import type { Execution } from '../runner/execution.ts';
import type { Call } from '../state/state.ts';

const NOT_QUOTED = 'The arguments could not be read. Make the call again, with valid JSON.';

/** Arguments as the journal may hold them, and the key of the blob that has them whole. */
interface Stored {
  readonly arguments: string;
  readonly keptApart?: string;
}

/** Takes these fields, and any known secret, out of a call's arguments. */
export async function keepApart(
  { journal, redactor }: SessionStore,
  sessionId: SessionId,
  text: string,
  writeOnly: readonly Path[],
): Promise<Stored> {
  if (writeOnly.length === 0 && redactor.redactKnown(text) === text) return { arguments: text };
  const marks = writeOnly.map((path) => [path, REDACTED] as const);
  const shown = redactor.redactJson(replaced(JSON.parse(text) as Json, marks), 'redactKnown');
  // The key is signed, and vouches for the bytes. With the salt it tells nothing of them.
  const bytes = Buffer.from(`${randomUUID()}\n${text}`);
  const keptApart = sha256(bytes);
  await journal.blobs.put(sessionId, keptApart, bytes);
  return { arguments: JSON.stringify(shown), keptApart };
}

/** A response's parts, with the secrets in its calls kept apart. */
export function withoutSecrets(
  { run, agent }: Execution,
  parts: readonly AssistantPart[],
): Promise<AssistantPart[]> {
  return Promise.all(
    parts.map(async (part) => {
      if (part.type !== 'tool_call') return part;
      const schema = agent.dispatcher.catalog.find(part.name)?.schema;
      const hasWriteOnly = schema?.hasWriteOnly === true;
      if (part.malformed !== undefined)
        return hasWriteOnly ? { ...part, malformed: NOT_QUOTED } : part;
      const paths = hasWriteOnly ? schema.writeOnlyIn(JSON.parse(part.arguments) as Json) : [];
      const { store } = run.setup;
      return { ...part, ...(await keepApart(store, run.state.sessionId, part.arguments, paths)) };
    }),
  );
}

/** The text of a call's arguments as its model or editor gave it, unless its blob has been lost. */
export async function wholeArguments(
  { journal }: SessionStore,
  sessionId: SessionId,
  { part, edit }: Call,
): Promise<string | undefined> {
  const { arguments: text, keptApart } = edit ?? part;
  if (keptApart === undefined) return text;
  const bytes = await journal.blobs.get(sessionId, keptApart);
  if (!bytes || sha256(bytes) !== keptApart) return undefined;
  return Buffer.from(bytes).toString().replace(/^.*\n/, '');
}

/**
 * An approver's edit, with each redacted value that they left alone put back. A list that they
 * changed gets none back, since its items may have moved.
 */
export function withSecretsBack(
  edited: Json,
  shown: Json | undefined,
  whole: Json | undefined,
): Json | undefined {
  if (isDeepStrictEqual(edited, shown) && markedIn(edited).length > 0 && !isJsonObject(edited))
    return whole;
  if (!isJsonObject(edited) || !isJsonObject(shown)) return edited;
  const given: JsonObject = isJsonObject(whole) ? whole : {};
  const members = Object.entries(edited).map(([key, member]) => [
    key,
    withSecretsBack(member, shown[key], given[key]),
  ]);
  return Object.fromEntries(members.filter(([, member]) => member !== undefined)) as JsonObject;
}

/** The places in a value that hold the mark. */
export const markedIn = (value: Json): Path[] =>
  [...textsIn(value)].filter(([, text]) => text.includes(REDACTED)).map(([path]) => path);
