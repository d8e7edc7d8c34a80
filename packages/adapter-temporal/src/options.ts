import { messageOf, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';

/** Where Temporal is, and how much a worker takes on. */
export interface TemporalEngineOptions {
  /** The host and port of Temporal's frontend. */
  readonly address: string;
  /** Defaults to `default`. */
  readonly namespace?: string;
  /** One for each journal, with the same agents on all its workers. Defaults to `tollgate`. */
  readonly taskQueue?: string;
  /** It turns TLS on, unless `tls` is false. */
  readonly apiKey?: string;
  /** True for TLS with the system's authorities, or certificates in PEM form. */
  readonly tls?:
    boolean | { readonly ca?: string; readonly certificate?: string; readonly key?: string };
  /** For each worker. Defaults to 200. */
  readonly maxConcurrentRuns?: number;
  /** How often a worker looks for sessions that are due, and were not woken. Defaults to 5 seconds. */
  readonly sweepIntervalMs?: number;
  /** Hears of a session that could not be run, or a sweep that failed. Defaults to a warning. */
  readonly onError?: (error: unknown, sessionId?: string) => void;
}

const warn = (error: unknown): void => process.emitWarning(messageOf(error), 'TollgateWarning');

type OnError = NonNullable<TemporalEngineOptions['onError']>;

/** What the application's callback throws would otherwise fail an activity, and be kept by Temporal. */
const contained =
  (onError: OnError): OnError =>
  (error, sessionId) => {
    try {
      onError(error, sessionId);
    } catch {
      warn(error);
    }
  };

const Certificates = z
  .strictObject({ ca: z.string(), certificate: z.string(), key: z.string() })
  .partial()
  .refine(({ certificate, key }) => !certificate === !key, 'give certificate and key together');

const Options = z.strictObject({
  address: z
    .string()
    .regex(
      /^([\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i,
      'must be a host and a port, such as temporal:7233',
    ),
  namespace: z.string().min(1).default('default'),
  // Without a slash, so that the ids that begin with it cannot be those of another queue.
  taskQueue: z
    .string()
    .regex(/^[\w.-]{1,100}$/, 'must be up to 100 letters, digits, dots, dashes and underscores')
    .default('tollgate'),
  apiKey: z.string().min(1).optional(),
  tls: z.union([z.boolean(), Certificates]).optional(),
  maxConcurrentRuns: z.int().positive().default(200),
  sweepIntervalMs: z.int().min(1000).default(5000),
  onError: z
    .custom<OnError>((value) => typeof value === 'function')
    .transform(contained)
    .default(() => warn),
});

/** The options, checked and with their defaults. */
export type Settings = z.infer<typeof Options>;

/** Throws an error that names the option at fault. */
export const settingsOf = (options: TemporalEngineOptions): Settings =>
  parseOption(Options, options, 'options_invalid', []);
