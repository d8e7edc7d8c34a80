import type { OpenRequest } from '../api/shapes.ts';

/** What the body of a request's card is given. */
export interface Answering {
  readonly request: OpenRequest;
  /** Sends an answer. It is missing for someone who may only look. */
  readonly send?: (verb: 'approve' | 'deny' | 'answer' | 'settle', body?: object) => Promise<void>;
}
