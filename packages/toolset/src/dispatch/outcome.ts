import { PortFailure } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import type { Json, Outcome } from '@tollgate/types';
import { clip } from '../clip.ts';
import type { PreparedCall } from './prepared-call.ts';
import { accessOutside } from '../schedule/resource.ts';
import type { Settled } from './attempt.ts';
import type { ToolExecution } from './handler.ts';
import { capOutput, OUTPUT_LIMITS } from './output.ts';

const MAX_NOTE_CHARACTERS = 500;

/** What is recorded of an attempt. */
export interface Finished {
  readonly outcome: Outcome;
  readonly violation?: string;
  readonly artifacts?: readonly Json[];
}

/** How Node, undici and axios report a request that may have arrived, but whose reply did not. */
const LOST_REPLY_CODE =
  /^(ECONN(RESET|ABORTED)|EPIPE|E(SOCKET)?TIMEDOUT|ERR_(CANCELED|STREAM_PREMATURE_CLOSE)|UND_ERR_(SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT))$/;
/** SDKs say it by a class of their own. A timeout while connecting comes before anything is sent. */
const LOST_REPLY_NAME = /((?<!Connect)Timeout|Abort|Connection)(Error|Exception)?$/;
/** A proxy's word that it passed the request on, and got no proper reply. */
const LOST_REPLY_STATUSES: readonly unknown[] = [502, 504];
const MAX_CAUSES = 4;

/** A handler whose own request timed out or broke off does not know the outcome either. */
function leavesDoubt(error: unknown, depth = 0): boolean {
  if (error instanceof PortFailure) return error.commit === 'unknown';
  // Not `instanceof Error`: one from another realm, as in some test runners, would not pass.
  if (typeof error !== 'object' || error === null || depth > MAX_CAUSES) return false;
  const fields = error as Record<string, unknown>;
  const { name, code, status, statusCode, cause, errors, constructor } = fields;
  if (LOST_REPLY_STATUSES.includes(status ?? statusCode)) return true;
  const className = typeof constructor === 'function' ? constructor.name : undefined;
  if ([name, className].some((text) => typeof text === 'string' && LOST_REPLY_NAME.test(text)))
    return true;
  if (typeof code === 'string' && LOST_REPLY_CODE.test(code)) return true;
  return [cause, errors].flat().some((inner) => leavesDoubt(inner, depth + 1));
}

function violated(violation: string): Finished {
  const error =
    'The tool ran, but did something that it had not declared, so its result is withheld.';
  const followUp = 'Do not repeat the call. Tell the user.';
  return {
    violation: clip(violation.toWellFormed(), MAX_NOTE_CHARACTERS),
    outcome: { status: 'failure', code: 'tool_violation', error, followUp },
  };
}

function fromExecution(
  { valid: { entry }, footprint }: PreparedCall,
  execution: ToolExecution,
): Finished {
  if (execution.effect !== entry.effect)
    return violated(`had the effect ${execution.effect}, not ${entry.effect}`);
  const outside = accessOutside(footprint, execution.footprint);
  if (outside !== undefined) return violated(`${outside}, outside its footprint`);

  const listed = [execution.artifacts ?? []].flat();
  const artifactsText = listed.length > 0 ? JSON.stringify(listed) : undefined;
  if (artifactsText && Buffer.byteLength(artifactsText) > OUTPUT_LIMITS.maxBytes) {
    return violated(`returned over ${OUTPUT_LIMITS.maxBytes} bytes of artifacts`);
  }
  const artifacts = artifactsText === undefined ? undefined : (JSON.parse(artifactsText) as Json[]);
  const text = capOutput(execution.output, entry.effect === 'read');
  const followUp =
    execution.followUp && clip(execution.followUp.toWellFormed(), MAX_NOTE_CHARACTERS);
  if (execution.failureCode !== undefined) {
    const code = clip(execution.failureCode.toWellFormed(), 100);
    const proven = execution.outcome === 'not_happened' || undefined;
    return { artifacts, outcome: { status: 'failure', code, error: text, followUp, proven } };
  }
  return {
    artifacts,
    outcome: { status: 'success', output: followUp ? `${text}\n[${followUp}]` : text },
  };
}

/** Judges what a handler returned or threw. This never throws: the call has run, and needs a record. */
export function finishedFrom(call: PreparedCall, settled: Settled<ToolExecution>): Finished {
  if ('error' in settled) {
    const { error } = settled;
    const text = capOutput(messageOf(error), call.valid.entry.effect === 'read');
    if (leavesDoubt(error)) return { outcome: { status: 'unknown', reason: text } };
    const code = error instanceof TollgateError ? error.code : 'tool_failed';
    const proven = (error instanceof PortFailure && error.commit === 'not_committed') || undefined;
    return { outcome: { status: 'failure', code, error: text, proven } };
  }
  try {
    return fromExecution(call, settled.value);
  } catch {
    return violated('returned something that is not a ToolExecution');
  }
}
