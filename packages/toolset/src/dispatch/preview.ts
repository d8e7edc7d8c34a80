import type { Preview, Proposal } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import { z } from 'zod';
import { clip } from '../clip.ts';
import { digestOf } from '../digest.ts';
import { deepFreeze } from '../freeze.ts';
import { runAttempt } from './attempt.ts';
import { completeEnvironment } from './context.ts';
import type { CallEnvironment } from './context.ts';
import { fit } from './fit.ts';
import type { HandlerContext } from './handler.ts';
import { MAX_RESULT_BYTES } from './output.ts';
import type { PreparedCall } from './prepared-call.ts';
import { unifiedDiff } from './unified-diff.ts';

const TIMEOUT_MS = 10_000;

/** The most that is recorded of a preview's text and its diff together. */
const MAX_PREVIEW_BYTES = 256 * 1024;
const MAX_REASON_CHARACTERS = 500;

const CUT = 'This preview is cut at 256 KiB. The rest is not shown.';

/** The part of a proposal that a tool's `preview` gives. */
export type Previewed = Pick<Proposal, 'preview' | 'basis'>;

const Text = z.string().max(MAX_RESULT_BYTES).optional();

const Given = z.strictObject({
  text: Text,
  before: Text,
  after: Text,
  isPart: z.boolean().optional(),
  covers: z.array(z.string().max(256)).max(64).optional(),
  basis: z.string().max(256).optional(),
});

type Redact = (text: string) => string;

/** It has no digest, so an approval that is given without a preview is bound to none. */
function failed(reason: string, redact: Redact): Previewed {
  const text = `There is no preview. ${clip(redact(reason), MAX_REASON_CHARACTERS)}`;
  return { preview: { text: text.toWellFormed(), partial: true } };
}

function cut({ text = '', diff = '', digest }: Preview): Preview {
  const start = fit(text, Infinity, MAX_PREVIEW_BYTES);
  const room = start === text ? MAX_PREVIEW_BYTES - Buffer.byteLength(text) : 0;
  return {
    text: [CUT, start].filter(Boolean).join('\n'),
    diff: fit(diff, Infinity, room) || undefined,
    partial: true,
    digest,
  };
}

/** What a tool's `preview` returned, as it is recorded. */
async function recorded(returned: unknown, redact: Redact): Promise<Previewed> {
  const parsed = Given.safeParse(typeof returned === 'string' ? { text: returned } : returned);
  if (!parsed.success)
    return failed(`What the tool gave is not valid: ${z.prettifyError(parsed.error)}`, redact);
  const { text, before = '', after = '', isPart = false, covers, basis } = parsed.data;
  const texts = [text ?? '', before, after].map((one) => one.toWellFormed());
  const [heading = '', ...shown] = texts.map(redact);
  const diff = await unifiedDiff(texts.slice(1), shown, isPart);
  // A mark could stand for anything, so a diff that has one does not stand for an argument.
  const isExact = diff !== '' && shown[1] === after && (!isPart || shown[0] === before);
  const preview: Preview = {
    text: heading || (diff ? undefined : 'Nothing would change.'),
    diff: diff || undefined,
    covers: isExact ? covers : undefined,
    digest: digestOf([...texts, basis?.toWellFormed() ?? null]),
  };
  // What was not shown whole is no basis for a handler to act on.
  if (Buffer.byteLength(heading + diff) > MAX_PREVIEW_BYTES) return { preview: cut(preview) };
  return { preview, basis: basis?.toWellFormed() };
}

/** Nobody has allowed the call yet. Its preview may read the files that it may touch, and no more. */
function readOnly(call: PreparedCall): PreparedCall {
  const { capability } = call;
  return {
    ...call,
    capability: deepFreeze({
      ...capability,
      effects: ['read'],
      readPaths: [...capability.readPaths, ...capability.writePaths],
      writePaths: [],
      commands: [],
      hosts: [],
    }),
  };
}

/** Runs a tool's `preview`, and gives what is recorded of it. */
export async function makePreview(
  call: PreparedCall,
  given: Partial<CallEnvironment>,
  preview: (args: unknown, call: HandlerContext) => unknown,
): Promise<Previewed> {
  const { valid } = call;
  // Not the call's own `redact`, which would take this for a secret that its model was shown.
  const redact: Redact = (text) => valid.secrets.redactor.redact(text);
  const result = await runAttempt(
    readOnly(call),
    completeEnvironment({ ...given, basis: undefined, media: undefined, observe: undefined }),
    undefined,
    async (context) => recorded(await preview(valid.handlerArgs(), context), redact),
    Math.min(TIMEOUT_MS, valid.entry.timeoutMs),
  );
  if ('value' in result) return result.value;
  return failed('error' in result ? messageOf(result.error) : 'It was not ready in time.', redact);
}
