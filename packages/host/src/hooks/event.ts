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

/** Gemini CLI puts a failure in `error`, and Codex passes an MCP result on with its `isError`. */
function errorIn(response: Json | undefined): string | undefined {
  if (!isJsonObject(response)) return undefined;
  if (response.isError === true) return JSON.stringify(response.content ?? response);
  const message = isJsonObject(response.error) && response.error.message;
  return typeof message === 'string' ? message : undefined;
}

function useOf(value: Json): ToolUse {
  const {
    tool_name: tool,
    tool_input: input,
    tool_response: response,
    ...rest
  } = parsed(Use, value);
  const error = rest.error ?? errorIn(response);
  return { tool, input, response, error, reference: rest.tool_use_id || undefined };
}

/** A rule and an approver would see a rounded number, and the tool may get the whole one. */
function refuseLongNumbers(text: string): void {
  if (inexactNumberIn(text) === undefined) return;
  const written = protectedNumberIn(parsed(Use, parseJson(protectNumbers(text))).tool_input);
  if (written !== undefined) throw invalid(`The arguments hold ${tooManyDigits(written)}.`);
}

const momentNamed = (client: ClientName, name: string): Moment | undefined =>
  new Map(Object.entries(CLIENTS[client].events)).get(name);

/** Whether a text says that it comes after a call or a turn, whatever else is wrong with it. */
export function isAfterwards(client: ClientName, text: string): boolean {
  const name = Named.safeParse(parseJson(text)).data?.hook_event_name ?? '';
  return (momentNamed(client, name) ?? 'before') !== 'before';
}

/** Reads an event. Nothing, if it is of a kind that needs no answer. */
export function readEvent(client: ClientName, text: string): HookEvent | undefined {
  const value = parseJson(text);
  if (!isJsonObject(value)) throw invalid('The event on standard input is not a JSON object.');
  const { hook_event_name: name } = parsed(Named, value);
  const moment = momentNamed(client, name);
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
