import type { Runtime, WaitingRequest } from '@tollgate/runtime';
import type { CallFacts } from '../checker/ledger.ts';
import { TOOL_TIMEOUT_MS } from '../rules.ts';
import type { Cluster, Seat } from './cluster.ts';
import { ROOT_SESSION } from './world.ts';
import type { World } from './world.ts';

const PEOPLE = ['manager', 'deputy', 'trainee'];
const MAX_SENDINGS = 3;

type Answering = (runtime: Runtime) => Promise<void>;

/** Those who approve, answer, settle, steer and cancel. They may be rash, but they never lie. */
export class People {
  readonly #world: World;
  readonly #cluster: Cluster;

  constructor(world: World, cluster: Cluster) {
    this.#world = world;
    this.#cluster = cluster;
  }

  async answer(request: WaitingRequest): Promise<void> {
    const { ledger, random, scheduler, isCalm } = this.#world;
    const unasked = PEOPLE.filter((name) => !request.approvers?.some(({ id }) => id === name));
    const by = random.pick(isCalm ? unasked : PEOPLE);
    const answering = this.#answerTo(request, by);
    if (!answering) return;
    await scheduler.sleep(random.between(0, 30));
    if (!(await this.#cluster.use(this.#seat(), `${by} answers ${request.id}`, answering))) return;
    ledger.expect(
      ledger.requests.get(request.id)?.answers.some((answer) => answer.by.id === by) === true,
      'nothing_lost',
      `The answer of ${by} to ${request.id} was acknowledged, and does not count.`,
    );
  }

  /** Answers from the list of all open requests, whatever a run is doing meanwhile. */
  async answerAny(): Promise<void> {
    const listed = await this.#cluster.use(this.#seat(), 'waiting', (runtime) => runtime.waiting());
    if (listed?.value.length) await this.answer(this.#world.random.pick(listed.value));
  }

  steer(): Promise<void> {
    const text = this.#world.newId('correction');
    return this.#send(ROOT_SESSION, text, (runtime) =>
      runtime.steer(ROOT_SESSION, { text, idempotencyKey: text }),
    );
  }

  cancel(): Promise<void> {
    const idempotencyKey = this.#world.newId('cancel');
    return this.#send(ROOT_SESSION, idempotencyKey, (runtime) =>
      runtime.cancel(ROOT_SESSION, { idempotencyKey }),
    );
  }

  /** A sender who gets no acknowledgement sends again, with the same key. */
  async #send(sessionId: string, key: string, sending: Answering): Promise<void> {
    const { ledger } = this.#world;
    for (let sent = 0; sent < MAX_SENDINGS; sent++) {
      if (sent > 0 && key.startsWith('correction')) this.#world.count('corrections sent again');
      if (!(await this.#cluster.use(this.#seat(), `sends ${key}`, sending))) continue;
      return ledger.expect(
        ledger.session(sessionId).sent.some(({ idempotencyKey }) => idempotencyKey === key),
        'nothing_lost',
        `${key} was acknowledged, and is not stored.`,
      );
    }
  }

  #seat(): Seat {
    return this.#world.random.pick(['worker', 'office', 'office']);
  }

  #answerTo({ id, kind, callId }: WaitingRequest, by: string): Answering | undefined {
    const { ledger, random, scenario, isCalm } = this.#world;
    if (kind === 'question') return (runtime) => runtime.answer(id, { by, value: 'Yes.' });
    if (kind === 'unknown_outcome') {
      const call = ledger.calls.get(callId);
      if (!call || (call.effects === 0 && this.#mayStillHappen(call))) return undefined;
      const outcome = call.effects > 0 ? 'happened' : 'not_happened';
      return (runtime) => runtime.settle(id, { by, outcome });
    }
    if (isCalm || random.chance(0.7)) return (runtime) => runtime.approve(id, { by });
    if (random.chance(0.5)) return (runtime) => runtime.deny(id, { by });
    const args = {
      item: random.pick(['a', 'b']),
      amount: random.pick([10, ...scenario.amounts]) + 1,
    };
    return (runtime) => runtime.approve(id, { by, args });
  }

  /** Nobody can honestly say "it did not happen" while a frozen process could yet make it. */
  #mayStillHappen({ intents, begun }: CallFacts): boolean {
    return intents.some(({ attempt, lease }) => {
      const handler = begun.get(attempt);
      if (handler && (handler.isOver || handler.owner.isDead)) return false;
      return this.#world.scheduler.now < lease.expiresAt + TOOL_TIMEOUT_MS;
    });
  }
}
