import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../api/hooks.ts';
import { Exact } from '../parts/exact.tsx';
import { Arguments, Fact } from '../parts/facts.tsx';
import { Problem } from '../parts/problem.tsx';
import { outcomeText } from '../session/wording.ts';
import { useIsOwn } from '../shell/viewer.ts';
import type { Answering } from './answering.ts';

function Settlement({ isSteady, send }: Required<Omit<Answering, 'request'>>): ReactNode {
  const [found, setFound] = useState('');
  const action = useAction();
  const isDisabled = action.isBusy || !isSteady;
  const settle = (outcome: 'happened' | 'not_happened'): void =>
    action.run(() => send('settle', { outcome, result: found.trim() || undefined }));
  return (
    <>
      <label>
        What you found (optional)
        <input value={found} onChange={({ target }) => setFound(target.value)} />
      </label>
      <Problem error={action.error} />
      <div className="buttons">
        <button aria-disabled={isDisabled} onClick={() => settle('happened')}>
          It happened
        </button>
        <button aria-disabled={isDisabled} onClick={() => settle('not_happened')}>
          It did not happen
        </button>
      </div>
    </>
  );
}

/** A call that started, and whose outcome was never recorded. */
export function UnknownOutcome({ request, isSteady, send }: Answering): ReactNode {
  const { args, reason, idempotencyKey, evidence } = request;
  const isOwn = useIsOwn(request);
  return (
    <>
      <p>
        This call may or may not have happened, so it has not been repeated. Check, and say which.
      </p>
      <Arguments args={args} />
      <dl className="facts">
        <Fact name="Why">{reason}</Fact>
        <Fact name="Its key">{idempotencyKey && <code>{idempotencyKey}</code>}</Fact>
        <Fact name="Late result">
          {evidence && <Exact>{`${evidence.status}: ${outcomeText(evidence)}`}</Exact>}
        </Fact>
      </dl>
      {send && isOwn && <p>You asked for this, so someone else must say what happened.</p>}
      {send && !isOwn && <Settlement isSteady={isSteady} send={send} />}
    </>
  );
}
