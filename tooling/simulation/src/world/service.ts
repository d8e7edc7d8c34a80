import { PortFailure, toolFailure } from '@tollgate/runtime';
import { countEffects, noteEffect } from '../checker/attempts.ts';
import type { Attempt, Handler } from '../checker/ledger.ts';
import { checkEffects } from '../checker/limits.ts';
import { situationsOfEffect } from '../checker/situations.ts';
import { TOOL_TIMEOUT_MS } from '../rules.ts';
import type { World } from './world.ts';

/** Soon after the tool's timeout, and after its lease as well. */
const DELAYS_MS = [1500, 130_000];

const broken = (commit: 'unknown' | 'not_committed'): PortFailure =>
  new PortFailure({ kind: 'unavailable', code: 'service_broke', message: 'It broke.', commit });

const raise = (error: unknown): never => {
  throw error;
};

type Report = NonNullable<Handler['report']>;

/** The ways in which handlers say each thing. */
const FAILURES: Record<Exclude<Report, 'success'>, readonly (() => unknown)[]> = {
  proven_failure: [
    () => raise(broken('not_committed')),
    () => toolFailure('Declined.', { outcome: 'not_happened' }),
  ],
  failure: [
    () => raise(new TypeError('Cannot read properties of undefined')),
    () => toolFailure('It went wrong.'),
  ],
  unknown: [
    () => raise(broken('unknown')),
    () => raise(new Error('HTTP 504')),
    () => raise(new SyntaxError('Unexpected token <')),
    () => raise(new Error('Could not do it', { cause: new Error('socket hang up') })),
  ],
};

export const outputOf = ({ scenario }: World): string =>
  'Done. '.repeat(scenario.hasSmallWindow ? 250 : 1);

/** The attempts that the service files under one key. */
export function filedUnder({ ledger }: World, action: string, key: string): Attempt[] {
  return ledger.attempts.filter((one) => one.action === action && one.handler?.key === key);
}

/** The request arrives. Only the service behind `charge` honours its key. */
function arrive(world: World, attempt: Attempt, { key }: Handler): void {
  const { call, action } = attempt;
  attempt.isInFlight = false;
  if (call.tool === 'charge' && countEffects(filedUnder(world, action, key)) > 0)
    return world.count('requests dropped for a known key');
  world.log?.(`${call.id} happens: ${action}`);
  noteEffect(world.ledger, attempt);
  checkEffects(world.ledger);
  for (const situation of situationsOfEffect(world.ledger, attempt)) world.count(situation);
}

/** The last window: the request is on its way, whatever becomes of its handler and its process. */
async function delay(world: World, attempt: Attempt, handler: Handler): Promise<Report> {
  const { scheduler, random } = world;
  const delayMs = random.pick(DELAYS_MS);
  attempt.isInFlight = true;
  scheduler.schedule(undefined, delayMs, () => arrive(world, attempt, handler));
  const report = random.pick(['success', 'failure', 'unknown']);
  if (report === 'success') await scheduler.sleep(delayMs, handler.owner);
  return report;
}

/** Gives what the handler has to report. It sends nothing once its tool's timeout has passed. */
async function request(world: World, attempt: Attempt, handler: Handler): Promise<Report> {
  const { scheduler, random, scenario } = world;
  const deadline = scheduler.now + TOOL_TIMEOUT_MS;
  const mishap = world.isFlaky() ? random.pick(scenario.mishaps) : undefined;
  const wait = (isSlow: boolean): Promise<void> => {
    if (isSlow) world.count('timeouts');
    return scheduler.sleep(isSlow ? 2 * TOOL_TIMEOUT_MS : world.latencyMs(), handler.owner);
  };
  await wait(mishap === 'slow');
  if (mishap === 'lost_request' || scheduler.now >= deadline) return 'unknown';
  if (mishap === 'refusal') return 'proven_failure';
  if (mishap === 'error_before') return 'failure';
  if (mishap === 'delay') return delay(world, attempt, handler);

  arrive(world, attempt, handler);
  await wait(mishap === 'slow_reply');
  if (mishap === 'lost_reply') {
    world.count('lost replies, after acting');
    return 'unknown';
  }
  if (mishap !== 'error_after') return 'success';
  world.count('plain errors, after acting');
  return 'failure';
}

/** A handler, and the service behind it that really does things. */
export async function serve(world: World, attempt: Attempt, handler: Handler): Promise<unknown> {
  const report = await request(world, attempt, handler);
  handler.report = report;
  world.log?.(`${attempt.call.id} reports ${report}`);
  if (report !== 'success') return world.random.pick(FAILURES[report])();
  handler.output = outputOf(world);
  return handler.output;
}
