// The last stop before the journal. A call's own arguments and results were redacted at the gate and
// by the dispatcher. What a person wrote loses only known secrets, since the rest is there on purpose.
import { parseJson } from '@tollgate/types/internal';
import type { EventBody, Redactor } from '@tollgate/types/internal';
import type { Letter } from '../inbox/send.ts';

/** The same object if no field differs. Otherwise it is marked, for the fold to know. */
function marked<Body extends object>(body: Body, fields: Partial<Body>): Body {
  const changed = Object.entries(fields).filter(([key, value]) => value !== Reflect.get(body, key));
  return changed.length === 0 ? body : { ...body, ...Object.fromEntries(changed), redacted: true };
}

/** An event as it may be stored. */
export function redactedEvent(body: EventBody, redactor: Redactor): EventBody {
  switch (body.type) {
    case 'user_message':
      return marked(body, {
        text: redactor.redactKnown(body.text),
        quotes: redactor.redactJson(body.quotes),
      });
    case 'history_supplied': {
      const messages = body.messages.map((message) =>
        redactor.redactJson(message, message.role === 'tool' ? 'redact' : 'redactKnown'),
      );
      return { ...body, messages };
    }
    case 'notice':
      return marked(body, { text: redactor.redactKnown(body.text) });
    case 'call_rejected':
      return marked(body, { message: redactor.redact(body.message) });
    case 'run_ended': {
      const { ending } = body;
      if (ending.status !== 'failed') return body;
      return { ...body, ending: { ...ending, failure: redactor.redactJson(ending.failure) } };
    }
    default:
      return body;
  }
}

/** A letter as it may be stored. It is signed, so this cannot wait until it becomes an event. */
export function redactedLetter(letter: Letter, redactor: Redactor): Letter {
  if (letter.type === 'steering_received')
    return marked(letter, { text: redactor.redactKnown(letter.text) });
  if (letter.type !== 'request_answered') return letter;
  const answer = redactor.redactJson(letter.answer, 'redactKnown');
  const isSpoilt =
    answer.kind === 'settle' &&
    answer.isJson &&
    answer.result &&
    parseJson(answer.result) === undefined;
  return marked(letter, { answer: isSpoilt ? { ...answer, isJson: undefined } : answer });
}
