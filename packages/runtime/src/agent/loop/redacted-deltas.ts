import type { Delta, Redactor } from '@tollgate/types';

type Piece = Extract<Delta, { text: string }>;

/** Passes a response's deltas on without known secrets. Those that may end in one wait for the next. */
export function redactedDeltas(
  redactor: Redactor,
  onDelta: (delta: Delta) => void,
): { readonly take: (delta: Delta) => void; readonly flush: () => void } {
  let held: Piece[] = [];
  let text = '';

  function flush(): void {
    const [first] = held;
    const redacted = redactor.redactKnown(text);
    const pieces = first && redacted !== text ? [{ ...first, text: redacted }] : held;
    [held, text] = [[], ''];
    for (const piece of pieces) onDelta(piece);
  }

  function take(delta: Delta): void {
    if (delta.type === 'response_reset') {
      [held, text] = [[], ''];
      return onDelta(delta);
    }
    if (held[0] && held[0].type !== delta.type) flush();
    held.push(delta);
    text += delta.text;
    if (!redactor.mayEndInSecret(text)) flush();
  }

  return { take, flush };
}
