import type { ModelRequest } from '@tollgate/ports';
import { WITHDRAW } from '../rules.ts';
import { checkMayWork } from './cancels.ts';
import type { Ledger } from './ledger.ts';

/** Checks what a step shows the model. The scripted model itself refuses an ill-formed history. */
export function checkModelRequest(
  ledger: Ledger,
  executionId: string,
  request: ModelRequest,
): void {
  const run = ledger.runOfExecution.get(executionId);
  if (!run) return ledger.fail('nothing_lost', 'A model was called before its run was stored.');
  checkMayWork(ledger, run, 'A model was called');
  const session = ledger.session(run.sessionId);
  const texts = request.messages.flatMap((message) =>
    message.role === 'user' ? message.text : [],
  );
  ledger.expect(
    new Set(texts.filter((text) => session.corrections.has(text))).size ===
      texts.filter((text) => session.corrections.has(text)).length,
    'nothing_lost',
    'A model was shown one correction twice.',
  );
  for (const [text, correction] of session.corrections) {
    if (texts.includes(text)) correction.wasSeen = true;
  }
  for (const message of request.messages) {
    if (message.role !== 'tool') continue;
    const result = ledger.calls.get(message.callId)?.result;
    const isPending = request.tools[0]?.name === WITHDRAW && message.text.includes('Pending call');
    ledger.expect(
      isPending || (result !== undefined && message.isError === (result !== 'success')),
      'valid_request',
      `A model was shown a result of ${message.callId} that is not the stored one.`,
    );
  }
}
