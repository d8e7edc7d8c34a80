import type { OpenRequest } from '../api/shapes.ts';

/** What the body of a request's card is given. */
export interface Answering {
  readonly request: OpenRequest;
  /** Until the card has stood still and been seen, its buttons do nothing. */
  readonly isSteady: boolean;
  /** Sends an answer. It is missing for someone who may only look. */
  readonly send?: (verb: 'approve' | 'deny' | 'answer' | 'settle', body?: object) => Promise<void>;
}
