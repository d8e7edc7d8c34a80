import type { CallReply, CallRequest } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { checkReply, isAtRest } from '../checker/direct.ts';
import { actionOf } from '../checker/ledger.ts';
import type { Asking } from '../checker/ledger.ts';
import { situationsOfReply } from '../checker/situations.ts';
import { APPROVAL_LIFETIME_MS, PAST_ANY_LEASE_MS } from '../rules.ts';
import type { Cluster, Seat } from './cluster.ts';
import type { People } from './people.ts';
import type { World } from './world.ts';

const MAX_ROUNDS = 4;
const MAX_CALM_ROUNDS = 40;
const SEATS = ['worker', 'worker', 'rival', 'office'] as const;

/** Something that an application wants done, however many requests that takes. */
interface Errand {
  readonly tool: string;
  readonly args: { readonly item: string; readonly amount: number | string };
  readonly caller: string | undefined;
  readonly key: string | undefined;
  sessionId: string | undefined;
  /** What came of its last request. */
  last?: 'waiting' | 'lost' | 'aborted' | 'final';
}

/** Programs that make direct calls. They make one again until it has a final reply, or give up. */
export class Callers {
  readonly #world: World;
  readonly #cluster: Cluster;
  readonly #people: People;
  readonly #errands: Errand[] = [];
  readonly #aborts = new Set<() => void>();

  constructor(world: World, cluster: Cluster, people: People) {
    this.#world = world;
    this.#cluster = cluster;
    this.#people = people;
  }

  /** The scenario's errands, some side by side and some in turn. */
  async work(): Promise<void> {
    const { scenario, random, scheduler } = this.#world;
    const pursued: Promise<void>[] = [];
    for (let made = 0; made < scenario.errands; made++) {
      if (!scenario.isRush) await scheduler.sleep(random.pick([0, 0, 10, 60, 200]));
      pursued.push(this.#pursue(this.#nextErrand()));
      if (!scenario.isRush && random.chance(0.5)) await pursued.at(-1);
    }
    await Promise.all(pursued);
  }

  /** A second process makes the latest call too. */
  async compete(): Promise<void> {
    const errand = this.#errands.at(-1);
    if (errand) await this.#ask('rival', errand);
  }

  abortCalls(): void {
    for (const abort of this.#aborts) abort();
  }

  /** In the calm, a worker must finish every call unasked. Only then do the callers come back. */
  async finish(): Promise<void> {
    const { ledger, scheduler } = this.#world;
    for (let round = 0; !ledger.directCalls.every(isAtRest); round++) {
      if (round === MAX_CALM_ROUNDS)
        return ledger.fail('can_end', 'A direct call is neither finished nor put to a person.');
      await scheduler.sleep(PAST_ANY_LEASE_MS);
      await this.#cluster.sweep();
      await this.#people.answerAny();
    }
    for (const errand of this.#errands) {
      let isDone = errand.last === 'final' && errand.key === undefined;
      for (let round = 0; !isDone; round++) {
        if (round === MAX_CALM_ROUNDS)
          return ledger.fail('can_end', 'A call never gets its reply.');
        isDone = await this.#round(errand);
      }
    }
  }

  #nextErrand(): Errand {
    const { scenario, random, ledger } = this.#world;
    const tool = random.pick(scenario.tools.filter((name) => name !== 'delegate'));
    const args = { item: random.pick(['a', 'b']), amount: random.pick(scenario.amounts) };
    const unfit = [
      { tool: 'no_such_tool', args },
      { tool, args: { ...args, amount: 'much' } },
    ];
    const done = ledger.attempts.map(({ call, intent }) => ({
      tool: call.tool,
      args: intent.proposal.facts.args as Errand['args'],
    }));
    const earlier = [...done, ...this.#errands];
    const fresh = random.chance(0.04) ? random.pick(unfit) : { tool, args };
    const action = earlier.length > 0 && random.chance(0.5) ? random.pick(earlier) : fresh;
    const caller = random.chance(0.2) ? 'clerk' : undefined;
    // Each caller counts its own keys, so two callers use the same ones.
    const key = `key-${this.#errands.filter((one) => one.caller === caller).length}`;
    const errand = {
      tool: action.tool,
      args: action.args,
      caller,
      key: random.chance(scenario.keyChance) ? key : undefined,
      sessionId: random.pick(scenario.callSessions),
    };
    this.#errands.push(errand);
    return errand;
  }

  async #pursue(errand: Errand): Promise<void> {
    const { random, scheduler } = this.#world;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      if (await this.#round(errand)) return this.#lookBack(errand);
      const longWaitMs = random.chance(0.1) ? APPROVAL_LIFETIME_MS : PAST_ANY_LEASE_MS;
      await scheduler.sleep(random.pick([0, 10, 30, longWaitMs]));
      if (random.chance(0.3)) await this.#cluster.sweep(random.pick(SEATS));
      if (random.chance(0.1)) return;
    }
  }

  /** Makes the call, maybe several times at once, and has its requests answered. True if it ended. */
  async #round(errand: Errand): Promise<boolean> {
    const { random, scenario, isCalm } = this.#world;
    const copies = !isCalm && random.chance(scenario.twinChance) ? random.between(2, 3) : 1;
    const replies = await Promise.all(
      Array.from({ length: copies }, () =>
        this.#ask(isCalm ? 'worker' : random.pick(SEATS), errand),
      ),
    );
    const waiting = replies.findLast(Boolean)?.waiting ?? [];
    const answering = Promise.all(waiting.map((request) => this.#people.answer(request)));
    if (isCalm || !scenario.isImpatient) await answering;
    return errand.last === 'final';
  }

  /** What may follow a final reply: a person settles a failure, or the key is used for another call. */
  async #lookBack(errand: Errand): Promise<void> {
    const { random } = this.#world;
    if (random.chance(0.3)) await this.#people.reviewFailure();
    if (errand.key === undefined || !random.chance(0.15)) return;
    await this.#ask(random.pick(SEATS), { ...errand, args: { item: 'other', amount: 1 } });
  }

  async #ask(seat: Seat, errand: Errand): Promise<CallReply | undefined> {
    const world = this.#world;
    const { ledger, scheduler, random, scenario } = world;
    const { tool, args, caller, key, last } = errand;
    // A key finds its call, whichever session is named.
    const strays = key !== undefined && random.chance(0.3);
    const sessionId = strays
      ? random.pick([undefined, ...scenario.callSessions])
      : errand.sessionId;
    const asking: Asking = {
      action: actionOf(tool, args),
      caller,
      key,
      sessionId,
      order: ledger.askings.length,
      place: ledger.place,
    };
    ledger.askings.push(asking);
    const controller = new AbortController();
    const process = this.#cluster.at(seat);
    const abort = (): void =>
      void scheduler.schedule(process, 0, () => {
        asking.isAborted = true;
        controller.abort();
      });
    const request: CallRequest = {
      tool,
      args: random.chance(0.5) ? args : { amount: args.amount, item: args.item },
      sessionId,
      idempotencyKey: key,
      authority: caller === undefined ? undefined : { caller },
      abortSignal: controller.signal,
    };
    this.#aborts.add(abort);
    const what = `calls ${asking.action} in ${sessionId ?? 'no session'} as ${caller ?? 'nobody'} with ${key ?? 'no key'}`;
    const given = await this.#cluster.use(seat, what, (runtime) =>
      runtime.call(request).catch((error: unknown) => {
        const isReuse = !this.#errands.includes(errand);
        if (!(isReuse && error instanceof TollgateError && error.code === 'call_conflict'))
          throw error;
        world.count('keys refused for another call');
        return undefined;
      }),
    );
    this.#aborts.delete(abort);
    asking.isOver = true;
    const reply = given?.value;
    if (reply) {
      world.log?.(`${process.name}: ${reply.callId} is ${reply.status}, joined: ${reply.joined}`);
      for (const situation of situationsOfReply(ledger, asking, reply, last))
        world.count(situation);
      checkReply(ledger, asking, reply);
      errand.sessionId ??= reply.sessionId;
    }
    const ending = reply && (reply.status === 'waiting' ? 'waiting' : 'final');
    if (errand.last !== 'final') errand.last = asking.isAborted ? 'aborted' : (ending ?? 'lost');
    return reply;
  }
}
