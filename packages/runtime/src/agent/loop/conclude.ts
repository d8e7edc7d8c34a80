import { clip, compileSchema, receivedSchema } from '@tollgate/toolset/internal';
import type { CompiledSchema } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { Ending, Json } from '@tollgate/types';
import { present } from '../../state/call.ts';
import { textOf } from '../../state/history.ts';
import type { Run } from '../run.ts';
import { parseJsonAnswer } from './model-call.ts';

const MAX_OUTPUT_CORRECTIONS = 2;
const MAX_REFUSAL_CHARACTERS = 500;

export function failed(failureClass: string, message: string): Ending {
  return { status: 'failed', failure: { class: failureClass, message, terminalStatus: 'failed' } };
}

async function checkOutput(
  schema: CompiledSchema,
  text: string,
): Promise<{ output: Json } | { problem: string }> {
  const parsed = parseJsonAnswer(text);
  if ('problem' in parsed) return parsed;
  const checked = await schema.check(parsed.value);
  return 'problem' in checked ? checked : { output: parsed.value };
}

/** Judges a response with no calls as the turn's answer, or asks the model to mend it. */
export async function conclude({ turn, writer, output }: Run): Promise<Ending | undefined> {
  const { finishReason, parts } = present(turn.answer, 'answer to conclude from');
  if (finishReason === 'length') {
    const message =
      "The answer was cut off at the model's output limit. Raise it, or ask for less.";
    return failed('max_tokens', message);
  }
  const answer = textOf({ role: 'assistant', parts });
  if (finishReason === 'refusal') {
    const said = answer.trim() === '' ? '' : ` It said: ${clip(answer, MAX_REFUSAL_CHARACTERS)}`;
    return failed('refusal', `The model or its provider refused to answer.${said}`);
  }
  const { outputSchema, outputHidesChecks } = turn.terms;
  if (!outputSchema) return { status: 'completed' };
  if (outputHidesChecks && !output) {
    const message =
      'The answer must pass refinements that are not stored. Resume with the same `output`.';
    throw new TollgateError('output_schema_required', message);
  }

  // A resume that does not bring the schema goes by the JSON Schema that was recorded.
  const schema = output ?? compileSchema(receivedSchema(outputSchema, 'stored'));
  const checked = await checkOutput(schema, answer);
  if ('output' in checked) return { status: 'completed', output: checked.output };
  const { problem } = checked;
  if (turn.outputCorrections >= MAX_OUTPUT_CORRECTIONS)
    return failed('invalid_output', `The answer does not match the output schema: ${problem}.`);
  const text = `Your answer does not match the required schema: ${problem}. Answer again, with only JSON that matches ${JSON.stringify(outputSchema)}`;
  writer.record({ type: 'notice', about: 'invalid_output', text });
  return undefined;
}
