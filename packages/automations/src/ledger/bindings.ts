import { hash } from 'node:crypto';
import type { RunRequest } from '@tollgate/runtime';
import type { Json, JsonObject } from '@tollgate/types';
import {
  parseJson,
  protectedNumberIn,
  protectNumbers,
  tooManyDigits,
} from '@tollgate/types/internal';
import type { Binding, Step, ToolStep } from '../definition/checked.ts';
import { stepsOf } from '../definition/nodes.ts';
import { valueAt } from '../definition/pointer.ts';
import type { Ledger } from './ledger.ts';
import type { Verdict } from './state.ts';

type Attachment = NonNullable<RunRequest['attachments']>[number];

/** What a step is given. */
export interface Bound {
  readonly inputs: JsonObject;
  /** Images and PDFs. `inputs` only names them. */
  readonly attachments: readonly Attachment[];
  readonly tainted: boolean;
}

/** With no `value`, an optional input was left out. */
interface Found {
  readonly value?: Json;
  readonly attachment?: Attachment;
  readonly tainted?: boolean;
}

/** The runtime keeps a text attachment as a quote, and any other as bytes beside the journal. */
async function findAttachment({ run, setup }: Ledger, name: string): Promise<Found | undefined> {
  const quote = run.opening?.quotes?.find(({ label }) => label === name);
  if (quote) return { value: quote.text, tainted: true };
  const reference = run.opening?.attachments?.find((one) => one.name === name);
  if (!reference) return {};
  const { id, mimeType, sha256 } = reference;
  const bytes = await setup.journal.blobs.get(run.id, id);
  if (!bytes || hash('sha256', bytes) !== sha256) return undefined;
  return {
    value: { attached: name, mimeType },
    attachment: { bytes, mimeType, name },
    tainted: true,
  };
}

async function find(ledger: Ledger, binding: Binding): Promise<Found | undefined> {
  const { terms, steps } = ledger.run;
  if (binding.attachment !== undefined) return findAttachment(ledger, binding.attachment);
  if (binding.input !== undefined) return { value: valueAt(terms.inputs, `/${binding.input}`) };
  if (binding.node === undefined) return { value: binding.value };

  const source = steps.get(binding.node);
  const verdict = source?.ended?.verdict;
  const result = verdict && 'result' in verdict ? verdict.result : undefined;
  const value = valueAt(result, binding.pointer ?? '');
  if (value !== undefined) return { value, tainted: source?.tainted };
  return binding.default === undefined ? undefined : { value: binding.default };
}

/** The first number in a binding's value that its source wrote, and that a double cannot hold. */
function inexactNumberOf({ run }: Ledger, { node, pointer = '' }: Binding): string | undefined {
  const source = stepsOf(run.terms.definition.body).find(({ id }) => id === node);
  if (source?.type !== 'tool' || source.result.type !== 'json') return undefined;
  const { outcome, ended } = run.steps.get(source.id) ?? {};
  if (outcome?.status !== 'success' || !ended || 'code' in ended.verdict) return undefined;
  return protectedNumberIn(valueAt(parseJson(protectNumbers(outcome.output)), pointer) ?? null);
}

/** A model can read a long number as text. A tool would get another type than its source gave. */
export function refusalOfNumbers(ledger: Ledger, step: ToolStep): Verdict | undefined {
  for (const [name, binding] of Object.entries(step.inputs)) {
    const written = inexactNumberOf(ledger, binding);
    if (written === undefined) continue;
    const detail = `The input "${name}" holds ${tooManyDigits(written)}.`;
    return { code: 'automation_number_inexact', detail };
  }
  return undefined;
}

/** Resolves a step's bindings. Nothing, if one of them has no value that the step can take. */
export async function bind(ledger: Ledger, step: Step): Promise<Bound | undefined> {
  const inputs = new Map<string, Json>();
  const attachments = new Map<string | undefined, Attachment>();
  let tainted = false;
  for (const [name, binding] of Object.entries(step.inputs)) {
    const found = await find(ledger, binding);
    if (!found || (found.attachment && step.type === 'tool')) return undefined;
    if (found.value !== undefined) inputs.set(name, found.value);
    if (found.attachment) attachments.set(found.attachment.name, found.attachment);
    tainted ||= found.tainted === true;
  }
  return { inputs: Object.fromEntries(inputs), attachments: [...attachments.values()], tainted };
}
