import type { RunRequest } from '@tollgate/runtime';
import type { Json, JsonObject } from '@tollgate/types';
import type { Binding, Step } from '../definition/checked.ts';
import { valueAt } from '../definition/pointer.ts';
import type { Ledger } from './ledger.ts';
import { resultOf } from './state.ts';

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
  const media = await setup.records.media(run.id, reference.id);
  if (!media) return undefined;
  const value = { attached: name, mimeType: media.mimeType };
  return { value, attachment: { ...media, name }, tainted: true };
}

async function find(ledger: Ledger, binding: Binding): Promise<Found | undefined> {
  const { terms, steps } = ledger.run;
  if (binding.attachment !== undefined) return findAttachment(ledger, binding.attachment);
  if (binding.input !== undefined) return { value: valueAt(terms.inputs, `/${binding.input}`) };
  if (binding.node === undefined) return { value: binding.value };

  const value = valueAt(resultOf(ledger.run, binding.node), binding.pointer ?? '');
  if (value !== undefined)
    return { value, tainted: Boolean(steps.get(binding.node)?.taintedBy.size) };
  return binding.default === undefined ? undefined : { value: binding.default };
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
