// A chat's body is written in its user's browser, and the application only passes it on. Rules trust
// attributes, so they come in a header, which the application sets beside its token.
import { TollgateError } from '@tollgate/types';
import type { Attributes } from '@tollgate/types';
import {
  AttributesOption,
  inexactNumberIn,
  parseJson,
  parseOption,
  tooManyDigits,
} from '@tollgate/types/internal';
import { z } from 'zod';

const HEADER = 'tollgate-attributes';

export const ChatHeaders = z.object({
  [HEADER]: z
    .string()
    .regex(/^[ -~]*$/, 'must be ASCII; write any other character as \\uXXXX')
    .optional()
    .describe(
      "The session's `attributes` as JSON, with the limits that they have in an execution.",
    ),
});

const invalid = (problem: string): TollgateError =>
  new TollgateError('request_invalid', `${HEADER}: ${problem}.`);

export function attributesIn({ [HEADER]: text = '{}' }: z.infer<typeof ChatHeaders>): Attributes {
  const given = parseJson(text);
  if (given === undefined) throw invalid('must be JSON, such as {"customer":"c-88"}');
  const inexact = inexactNumberIn(text);
  if (inexact !== undefined) throw invalid(`holds ${tooManyDigits(inexact)}`);
  return parseOption(AttributesOption, given, 'request_invalid', [HEADER]);
}
