import type { ModelSession } from '@tollgate/ports';
import { isJsonObject, type JsonObject, TollgateError } from '@tollgate/types';
import { z } from 'zod';

/** How to reach a model that speaks OpenAI's chat completions. */
export interface OpenaiCompatibleOptions {
  /** The address before `/chat/completions`, such as `http://127.0.0.1:11434/v1`. */
  readonly baseUrl: string;
  readonly model: string;
  /** Sent as a bearer token. */
  readonly apiKey?: string;
  /** More request headers. Their values are treated as secrets. */
  readonly headers?: Readonly<Record<string, string>>;
  /** More fields for the request body, such as `temperature`. `null` leaves a field out. */
  readonly parameters?: JsonObject;
  /** Attempts after the first. Defaults to 2. */
  readonly maxRetries?: number;
  /** The longest that one attempt may take. Defaults to 10 minutes. */
  readonly requestTimeoutMs?: number;
  /** The longest wait for the next piece of data. Defaults to 5 minutes. */
  readonly inactivityTimeoutMs?: number;
  /** The largest response, as sent. Defaults to 64 MiB. */
  readonly maxResponseBytes?: number;
  /** Answers when this model is down, limited or out of quota. It is closed with this one. */
  readonly fallback?: ModelSession;
}

const MAX_TIMER_MS = 2 ** 31 - 1;
const OWN_PARAMETERS = ['model', 'messages', 'tools', 'stream', 'n'];
const HEADER_NAME =
  /^(?!(content-length|transfer-encoding|connection|keep-alive|upgrade|expect)$)[\w!#$%&'*+.^`|~-]+$/i;

const NOT_A_URL = 'must be an http or https URL, such as http://127.0.0.1:11434/v1';
const NOT_A_NAME = 'must name a model';

const headerValue = z
  .string('must be text')
  .trim()
  .regex(/^[ -~]*$/, 'must be one line of plain ASCII text');

const wholeNumber = (min: number, max: number): z.ZodInt =>
  z.int(`must be a whole number from ${min} to ${max}`).min(min).max(max);

// No message here repeats a value, since any of them may be a secret.
const Options = z.strictObject({
  baseUrl: z.url({ protocol: /^https?$/, error: NOT_A_URL }).transform((text) => new URL(text)),
  model: z.string(NOT_A_NAME).trim().min(1),
  apiKey: headerValue.optional(),
  headers: z
    .record(z.string(), headerValue, 'must map names to values')
    .refine(
      (headers) => Object.keys(headers).every((name) => HEADER_NAME.test(name)),
      'must have valid names, and none that controls the connection',
    )
    .default({}),
  parameters: z
    .custom<JsonObject>(isJsonObject, 'must be a JSON object')
    .refine(
      (parameters) => OWN_PARAMETERS.every((name) => !(name in parameters)),
      `must not set any of ${OWN_PARAMETERS.join(', ')}`,
    )
    .default({}),
  maxRetries: wholeNumber(0, 100).default(2),
  requestTimeoutMs: wholeNumber(1, MAX_TIMER_MS).default(600_000),
  inactivityTimeoutMs: wholeNumber(1, MAX_TIMER_MS).default(300_000),
  maxResponseBytes: wholeNumber(1, 2 ** 28).default(2 ** 26),
  fallback: z
    .custom<ModelSession>((value) => isJsonObject(value) && 'generate' in value, 'must be a model')
    .optional(),
});

/** Checks the options and fills in their defaults. */
export function parseOptions(options: OpenaiCompatibleOptions): z.infer<typeof Options> {
  const { data, error } = Options.safeParse(options, { jitless: true });
  if (error) throw invalid(error.issues.map(describe).join('; '));
  if (data.apiKey && (data.baseUrl.username || data.baseUrl.password)) {
    throw invalid('give either apiKey or credentials in baseUrl, not both');
  }
  return data;
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code === 'unrecognized_keys') return `${issue.keys.join(', ')} is not an option`;
  const [option] = issue.path;
  return option ? `${String(option)} ${issue.message}` : 'pass an object with baseUrl and model';
}

function invalid(problem: string): TollgateError {
  return new TollgateError('model_options_invalid', `Fix the model's options: ${problem}.`);
}
