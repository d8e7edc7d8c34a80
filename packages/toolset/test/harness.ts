import { posix } from 'node:path';
import { OperationContext } from '@tollgate/ports';
import { z } from 'zod';
import {
  Catalog,
  compilePolicy,
  defineCapability,
  defineTool,
  Dispatcher,
  Gate,
} from '../src/index.ts';

export const tool = (overrides = {}) =>
  defineTool({
    name: 'act',
    description: 'Acts',
    input: z.looseObject({}),
    effect: 'external',
    execute: () => 'done',
    ...overrides,
  });

export function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown');
}

/** A gate and a dispatcher over ports that only note what reaches them. `link` leads to `secret`. */
export function harness(tools, { policy = [{ decision: 'allow' }], capability = {} } = {}) {
  const clock = { time: 1000 };
  const now = () => clock.time;
  const accesses = [];
  const stop = new AbortController();
  const resolvePath = async (path) => posix.normalize(path).replace(/^link\b/, 'secret');
  const catalog = new Catalog(tools.map(({ entry }) => entry));
  const dispatcher = new Dispatcher(
    catalog,
    tools.map(({ entry, handler }) => [entry.name, handler]),
  );
  const gate = new Gate({
    agent: 'main',
    dispatcher,
    policy: compilePolicy({ policy }, { tools: catalog.entries, agents: ['main'] }),
    capability: defineCapability(capability),
    resolvePath,
    now,
    newId: () => 'lease',
  });
  const environment = {
    sessionId: 'session',
    callId: 'call',
    nodeId: 'main',
    generation: 0,
    signal: stop.signal,
    now,
    operation: (signal, deadline) => new OperationContext({ signal, deadline, now }),
    observe: async (observation) => void accesses.push(['observe', observation]),
    workspace: {
      root: '/host/path',
      resolve: (_, path) => resolvePath(path),
      runsUnsandboxed: async () => false,
      read: async (_, request) => void accesses.push(['read', request]),
      write: async (_, { path }) => void accesses.push(['write', path]),
      list: async (_, { path }) => void accesses.push(['list', path]),
      execute: async (_, invocation) => void accesses.push(['run', invocation]),
    },
    network: {
      async fetch(_, { url }, checkUrl) {
        accesses.push(['fetch', url]);
        const redirect = new URL(url).searchParams.get('redirect');
        if (!redirect) return;
        checkUrl(new URL(redirect));
        accesses.push(['fetch', redirect]);
      },
    },
  };

  const prepare = (args = {}, name = tools[0].entry.name) =>
    gate.prepare({ name, arguments: typeof args === 'string' ? args : JSON.stringify(args) });

  async function admit(...call) {
    const prepared = await prepare(...call);
    if (prepared.kind === 'reject') return prepared;
    return {
      prepared,
      ...(await gate.admit(prepared, { holder: 'run', tainted: false, doubts: [] })),
    };
  }

  async function call(...given) {
    const admitted = await admit(...given);
    if (admitted.kind !== 'start') return admitted;
    return dispatcher.dispatch(admitted.prepared, admitted.lease, environment);
  }

  return { gate, dispatcher, environment, clock, stop, accesses, prepare, admit, call };
}
