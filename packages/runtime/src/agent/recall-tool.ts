import { defineTool, toolFailure, toolResult } from '@tollgate/toolset';
import { fit, RECALL_TOOL } from '@tollgate/toolset/internal';
import { z } from 'zod';

/** Pages through a result that was too long to show. A model is offered it once there is one. */
export const recallTool = defineTool({
  name: RECALL_TOOL,
  description: 'Read on in an earlier result that was shortened. It does not run the call again.',
  input: z.strictObject({
    id: z.string().describe('From the note on that result'),
    offset: z.int().min(0).optional().describe('The first character to read, counted from 0'),
  }),
  effect: 'read',
  origin: 'builtin',
  footprint: () => ({}),
  async execute({ id, offset = 0 }, { history }) {
    const whole = await history?.wholeResult(id);
    if (whole === undefined) {
      const problem = 'No shortened result has that id. Copy the id from the note on the result.';
      return toolFailure(problem, { code: 'result_not_found' });
    }
    if (offset >= whole.length) {
      const problem = `The result has only ${whole.length} characters. Use a smaller offset.`;
      return toolFailure(problem, { code: 'offset_past_end' });
    }
    const page = fit(whole.slice(offset));
    const next = offset + page.length;
    const rest = next < whole.length ? `Continue with offset=${next}.` : 'That is the end.';
    return toolResult(page, {
      followUp: `These are characters ${offset} to ${next} of ${whole.length}. ${rest}`,
    });
  },
});
