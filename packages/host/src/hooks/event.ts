import { hash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { TollgateError } from '@tollgate/types';
import type { Json, JsonObject } from '@tollgate/types';
import {
  DEFAULT_TENANT,
  inexactNumberIn,
  isJsonObject,
  parseJson,
  parseOption,
  protectedNumberIn,
  protectNumbers,
  tenantPrefix,
  tooManyDigits,
} from '@tollgate/types/internal';
import { z } from 'zod';
import { CLIENTS } from './clients.ts';
import type { ClientName, Moment } from './clients.ts';

/** A tool call, as a client tells of it. */
export interface ToolUse {
  readonly tool: string;
  readonly input: JsonObject;
  /** Gemini CLI gives none. */
  readonly reference?: string;
  readonly response?: Json;
  readonly error?: string;
}

/** What a hook is told. One with no `use` says that the turn is over. */
export interface HookEvent {
  readonly client: ClientName;
  readonly moment: Moment;
  readonly sessionId: string;
  readonly cwd: string;
  readonly transcript?: string;
  readonly use?: ToolUse;
}

const Named = z.object({ hook_event_name: z.string() });

const Common = z.object({
  session_id: z.string().min(1),
  cwd: z.string().refine(isAbsolute, 'must be a full path'),
  transcript_path: z.string().nullish(),
});

const Use = z.object({
  tool_name: z.string().min(1),
  tool_input: z.custom<JsonObject>(isJsonObject, 'must be an object'),
  tool_use_id: z.string().nullish(),
  tool_response: z.custom<Json>().optional(),
  error: z.string().optional(),
});

const invalid = (message: string): TollgateError => new TollgateError('request_invalid', message);

const parsed = <Value>(schema: z.ZodType<Value>, value: unknown): Value =>
  parseOption(schema, value, 'request_invalid', ['event']);

/** It is a session of the default tenant, so that a server's console shows it. */
function sessionIdOf(client: ClientName, given: string): string {
  const name = /^[\w.-]{1,100}$/.test(given) ? given : hash('sha256', given).slice(0, 32);
  return `${tenantPrefix(DEFAULT_TENANT)}${client}-${name}`;
}

function useOf(value: Json): ToolUse {
  const {
    tool_name: tool,
    tool_input: input,
    tool_response: response,
    ...rest
  } = parsed(Use, value);
  const failure = isJsonObject(response) && isJsonObject(response.error) && response.error.message;
  const error = rest.error ?? (typeof failure === 'string' ? failure : undefined);
  return { tool, input, response, error, reference: rest.tool_use_id || undefined };
}

/** A rule and an approver would see a rounded number, and the tool may get the whole one. */
function refuseLongNumbers(text: string): void {
  if (inexactNumberIn(text) === undefined) return;
  const written = protectedNumberIn(parsed(Use, parseJson(protectNumbers(text))).tool_input);
  if (written !== undefined) throw invalid(`The arguments hold ${tooManyDigits(written)}.`);
}

/** Reads an event. Nothing, if it is of a kind that needs no answer. */
export function readEvent(client: ClientName, text: string): HookEvent | undefined {
  const value = parseJson(text);
  if (!isJsonObject(value)) throw invalid('The event on standard input is not a JSON object.');
  const { hook_event_name: name } = parsed(Named, value);
  const moment = new Map(Object.entries(CLIENTS[client].events)).get(name);
  if (moment === undefined) {
    if (!Object.values(CLIENTS).some(({ events }) => events[name] === 'before')) return undefined;
    throw invalid(`${name} is no event of ${client}; name the right client in the hook's command.`);
  }
  const { session_id: session, cwd, transcript_path: transcript } = parsed(Common, value);
  if (moment === 'before') refuseLongNumbers(text);
  return {
    ...{ client, moment, cwd, sessionId: sessionIdOf(client, session) },
    transcript: transcript ?? undefined,
    use: moment === 'turn_over' ? undefined : useOf(value),
  };
}
