/** What a simulation should come across. A count of zero shows what it has not tested. */
const SITUATIONS = [
  'commits',
  'crashes before a write',
  'crashes after a write',
  'kills between writes',
  'failed writes',
  'lost write replies',
  'commits refused for an unread inbox',
  'freezes',
  'commits refused after a takeover',
  'runs refused as busy',
  'actions',
  'actions in parallel',
  'actions approved by one',
  'actions approved by two',
  'actions with edited arguments',
  'actions in a child',
  'reruns',
  'reruns after the action had happened',
  'timeouts',
  'lost tool replies',
  'late results',
  'reconciled as happened',
  'reconciled as not happened',
  'unknown outcomes',
  'settled as happened',
  'settled as not happened',
  'denials',
  'answers that lost a race',
  'approvals that lapsed',
  'questions answered',
  'corrections',
  'corrections sent again',
  'superseded calls',
  'cancelled turns',
  'aborted turns',
  'children',
  'children reattached',
  'compactions',
  'model failures',
] as const;

export type Situation = (typeof SITUATIONS)[number];

export type Coverage = Record<Situation, number>;

export const noCoverage = (): Coverage =>
  Object.fromEntries(SITUATIONS.map((situation) => [situation, 0])) as Coverage;
