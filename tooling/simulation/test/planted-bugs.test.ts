import { expect, test } from 'vitest';
import { simulate } from '../src/simulate.ts';

const MAX_SEEDS = 2000;

const holds = ({ records }, type) => records.some(({ body }) => JSON.parse(body).type === type);

const inJournal = (change) => (options) => ({
  ...options,
  journal: { ...options.journal, ...change(options.journal) },
});

const inClaims = (change) =>
  inJournal((journal) => ({
    async claim(...args) {
      const claim = await journal.claim(...args);
      return { ...claim, ...change(claim) };
    },
  }));

const inMessages = (change) => (options) => ({
  ...options,
  model: {
    name: options.model.name,
    generate: (operation, request, onDelta) =>
      options.model.generate(
        operation,
        { ...request, messages: change(request.messages) },
        onDelta,
      ),
  },
});

const inTool = (name, change) => (options) => ({
  ...options,
  tools: options.tools.map((tool) =>
    tool.entry.name === name ? { ...tool, ...change(tool) } : tool,
  ),
});

const isCorrection = ({ text }) => text?.startsWith('correction');

const BUGS = {
  'an intent that is committed late': {
    broken: 'decided_first',
    tamper: inClaims((claim) => {
      let late;
      return {
        async append(commit) {
          if (late) await claim.append(late);
          late = holds(commit, 'call_started') ? commit : undefined;
          return late ? true : claim.append(commit);
        },
      };
    }),
  },
  'a store that ignores the inbox guard': {
    broken: 'corrections_first',
    likelySeed: 154,
    tamper: inClaims((claim) => ({ append: (commit) => claim.append({ ...commit, guards: [] }) })),
  },
  "a store that ignores the guards on a child's parents": {
    broken: 'corrections_first',
    likelySeed: 1914,
    tamper: inClaims((claim) => ({
      append: (commit) => claim.append({ ...commit, guards: commit.guards?.slice(0, 1) }),
    })),
  },
  'a frozen holder that is taken for dead': {
    broken: 'never_twice',
    likelySeed: 1210,
    tamper: inJournal(() => ({ isGone: async () => true })),
  },
  'a tool that is rerun without having declared it': {
    broken: 'never_twice',
    tamper: inTool('pay', ({ entry }) => ({ entry: { ...entry, recovery: 'rerun' } })),
  },
  'an approver too few': {
    broken: 'approved',
    tamper: ({ policy, ...options }) => ({
      ...options,
      policy: {
        ...policy,
        decide: (facts) => policy.decide(facts).then((said) => (said.approvers ? 'ask' : said)),
      },
    }),
  },
  'a send that is acknowledged though it failed': {
    broken: 'nothing_lost',
    likelySeed: 141,
    tamper: inJournal((journal) => ({
      send: (...args) => journal.send(...args).catch(() => true),
    })),
  },
  'a correction that the model never sees': {
    broken: 'nothing_lost',
    tamper: inMessages((messages) =>
      messages.map((message) => (isCorrection(message) ? { ...message, text: 'Go on' } : message)),
    ),
  },
  'a correction that the model sees twice': {
    broken: 'nothing_lost',
    tamper: inMessages((messages) => [...messages, ...messages.filter(isCorrection)]),
  },
  'a call whose result is left out of the history': {
    broken: 'valid_request',
    tamper: inMessages((messages) => messages.filter(({ isError }) => !isError)),
  },
  'a lost reply that is recorded as a failure': {
    broken: 'truthful_result',
    tamper: inTool('pay', ({ handler }) => ({
      handler: {
        ...handler,
        execute: (...args) =>
          handler.execute(...args).catch(() => Promise.reject(new Error('No.'))),
      },
    })),
  },
  'a claim that is never released': {
    broken: 'can_end',
    tamper: inClaims((claim) => ({
      append: (commit) => claim.append({ ...commit, release: false }),
    })),
  },
  'a record that changes in the store': {
    broken: 'verifies',
    tamper: inClaims((claim) => ({
      append(commit) {
        const records = commit.records.map((record) => ({ ...record, body: `${record.body} ` }));
        return claim.append({ ...commit, records });
      },
    })),
  },
};

/** A likely seed only saves time: once it no longer shows the bug, all seeds are searched. */
async function findFailure({ tamper, likelySeed = 1 }) {
  const seeds = Array.from({ length: MAX_SEEDS }, (_, index) => index + 1);
  for (const from of new Set([likelySeed, ...seeds])) {
    const { failures } = await simulate({ from, seeds: 1, sweepEvery: 0, tamper });
    if (failures.length > 0) return failures[0];
  }
}

test.each(Object.entries(BUGS))('the checker catches %s', async (_name, bug) => {
  const { broken, tamper } = bug;
  const failure = await findFailure(bug);
  expect(failure).toMatchObject({ broken });
  expect(failure.replay).toContain(`--from ${failure.seed} --seeds 1`);

  const alone = { from: failure.seed, seeds: 1, sweepEvery: 0 };
  expect((await simulate({ ...alone, tamper })).failures).toEqual([failure]);
  expect((await simulate(alone)).failures).toEqual([]);
});
