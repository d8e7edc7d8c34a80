import type { Body, OpenRequest } from '../api/routes.ts';

type Verb = 'approve' | 'deny' | 'answer' | 'settle';

/** A verb, with the body that its route takes. */
type Answer = { [One in Verb]: [verb: One, body: Body<`POST /v1/requests/:id/${One}`>] }[Verb];

/** What the body of a request's card is given. */
export interface Answering {
  readonly request: OpenRequest;
  /** Until the card has stood still and been seen, its buttons do nothing. */
  readonly isSteady: boolean;
  /** Sends an answer. It is missing for someone who may only look. */
  readonly send?: (...answer: Answer) => Promise<void>;
}
