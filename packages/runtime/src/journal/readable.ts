import { EventBody, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';

/** The events whose content an application's own code gives, with the code and place of a fault. */
const FOREIGN: Partial<Record<EventBody['type'], readonly [code: string, place: string]>> = {
  model_response: ['model_response_invalid', 'response'],
  model_used: ['model_response_invalid', 'response'],
  note: ['note_invalid', 'note'],
};

/** Throws for an event that could not be read back. Once signed, it would end its session for good. */
export function checkReadable(body: EventBody): void {
  const foreign = FOREIGN[body.type];
  if (!foreign || z.validate(EventBody, body)) return;
  const [code, place] = foreign;
  parseOption(EventBody, body, code, [place]);
}
