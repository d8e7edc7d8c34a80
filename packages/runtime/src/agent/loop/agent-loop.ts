import type { AgentFlow } from './flow.ts';

/** The one loop. New, resumed, streamed and child runs all take it. */
export const agentLoop: AgentFlow = {
  async run(context) {
    for (;;) {
      const step = await context.nextStep();
      switch (step.kind) {
        case 'steer':
          await context.ackSteering(await context.pullSteering());
          break;
        case 'compact':
          await context.compact();
          break;
        case 'model':
          await context.callModel();
          break;
        case 'calls':
          if (await context.runCalls()) break;
          return context.end({ status: 'waiting' });
        case 'conclude': {
          const ending = await context.conclude();
          if (!ending) break;
          return context.end(ending);
        }
        case 'end':
          return context.end(step.ending);
      }
    }
  },
};
