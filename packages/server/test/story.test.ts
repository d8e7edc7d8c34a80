import { expect, it } from 'vitest';
import { storyOf } from '../console/session/story.ts';

it('says of a withdrawn call whether it had begun', () => {
  const parts = ['deploy', 'refund'].map((name) => ({
    type: 'tool_call',
    id: name,
    name,
    arguments: '{}',
  }));
  const story = storyOf([
    { type: 'model_response', id: '1', parts },
    { type: 'call_started', id: '2', callId: 'deploy' },
    { type: 'call_withdrawn', id: '3', callId: 'deploy' },
    { type: 'call_withdrawn', id: '4', callId: 'refund' },
  ]);
  expect(story.filter(({ kind }) => kind === 'remark').map(({ text }) => text)).toEqual([
    'deploy: withdrawn by the agent after it had begun. That undoes nothing, but it is not tried again',
    'refund: withdrawn by the agent',
  ]);
});
