import { inexactNumberIn, tooManyDigits } from '@tollgate/types/internal';
import { useState } from 'react';
import type { ReactNode, SyntheticEvent } from 'react';
import { useAction } from '../api/hooks.ts';
import type { OpenRequest } from '../api/shapes.ts';
import { editableJson } from '../parts/exact.tsx';
import { Fact } from '../parts/facts.tsx';
import { Problem } from '../parts/problem.tsx';
import type { Answering } from './answering.ts';
import { Proposal } from './proposal.tsx';

function needsText({ needs = [] }: OpenRequest): string {
  const special = needs.filter(({ approvers, role }) => approvers > 1 || role !== undefined);
  const texts = special.map(({ approvers, role }) => {
    const people = approvers === 1 ? '1 approver' : `${approvers} approvers`;
    return role === undefined ? people : `${people} with the role ${role}`;
  });
  return texts.join(', and ');
}

function parseEdit(text: string): unknown {
  const inexact = inexactNumberIn(text);
  if (inexact !== undefined) throw new Error(`The arguments hold ${tooManyDigits(inexact)}.`);
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`The arguments are not valid JSON. ${(cause as Error).message}`, { cause });
  }
}

function Decision({ request, send }: Required<Answering>): ReactNode {
  const [form, setForm] = useState<{ readonly kind: 'edit' | 'deny'; readonly text: string }>();
  const action = useAction();
  const type = ({ target }: { target: { value: string } }): void =>
    setForm(form && { ...form, text: target.value });

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    action.run(async () => {
      if (!form) return send('approve');
      if (form.kind === 'edit') return send('approve', { args: parseEdit(form.text) });
      return send('deny', { reason: form.text.trim() || undefined });
    });
  }

  return (
    <form
      className="stack"
      onSubmit={submit}
      onKeyDown={({ key }) => key === 'Escape' && setForm(undefined)}
    >
      {form?.kind === 'edit' && (
        <label>
          Arguments, as JSON
          <textarea
            className="code"
            autoFocus
            spellCheck={false}
            rows={6}
            value={form.text}
            onChange={type}
          />
        </label>
      )}
      {form?.kind === 'deny' && (
        <label>
          Reason, for the agent (optional)
          <input autoFocus value={form.text} onChange={type} />
        </label>
      )}
      <Problem error={action.error} />
      <div className="buttons">
        <button
          className={form?.kind === 'deny' ? 'danger' : 'primary'}
          aria-disabled={action.isBusy}
        >
          {form ? { edit: 'Approve as edited', deny: 'Deny this call' }[form.kind] : 'Approve'}
        </button>
        <button
          type="button"
          onClick={() =>
            setForm(form ? undefined : { kind: 'edit', text: editableJson(request.args) })
          }
        >
          {form ? 'Back' : 'Edit'}
        </button>
        {!form && (
          <button type="button" onClick={() => setForm({ kind: 'deny', text: '' })}>
            Deny
          </button>
        )}
      </div>
    </form>
  );
}

/** A call that a rule wants a person to allow. */
export function Approval({ request, send }: Answering): ReactNode {
  const { reason, rules = [], approvers = [] } = request;
  return (
    <>
      <Proposal request={request} />
      <dl className="facts">
        <Fact name="Rule">{rules.join(', ')}</Fact>
        <Fact name="Why">{reason}</Fact>
        <Fact name="Approved by">{approvers.map(({ id }) => id).join(', ')}</Fact>
        <Fact name="Needs">{needsText(request)}</Fact>
      </dl>
      {send && <Decision request={request} send={send} />}
    </>
  );
}
