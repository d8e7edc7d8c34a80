// Stands in for a language model, so that the shop runs with no key. It knows a few phrases, and like
// a real model it answers from the conversation alone.
import { setTimeout } from 'node:timers/promises';
import { scriptedModel } from '@tollgate/testing';
import type { Script, ScriptedResponse } from '@tollgate/testing';
import { dollars } from '../shop/dollars.ts';
import type { Statement } from '../shop/orders.ts';

type Request = Parameters<Extract<Script, (...given: never[]) => unknown>>[0];
type Message = Request['messages'][number];
type Result = Extract<Message, { role: 'tool' }>;

/** Long enough to press Stop. */
const THINKING_MS = 500;

const ORDER = /(?<![$\d.])\b\d{4}\b/;
const AMOUNT = /\$\s*(\d+(?:\.\d+)?)/;
const CHANGE_OF_MIND = /\b(cancel|never ?mind|forget it|don't|do not)\b/i;
const HELP = 'I know a few phrases, such as "Refund order 1001", "Any news?" and "Only $20".';
const NO_NEWS =
  'No news yet. Your refund is waiting for approval, and I will write as soon as I hear.';

const call = (name: string, args = {}): ScriptedResponse => ({ calls: [{ name, args }] });
const saidIn = (messages: readonly Message[]): string[] =>
  messages.flatMap((message) => (message.role === 'user' ? message.text : []));
const isWish = (text: string): boolean =>
  [ORDER, AMOUNT, CHANGE_OF_MIND].some((pattern) => pattern.test(text));

const isLastWord = (message: Message): boolean =>
  message.role === 'assistant' &&
  message.parts.every((part) => part.type === 'text' && part.text !== NO_NEWS);

/** The customer has written while a refund waits for a person. */
function whileWaiting(said: string): ScriptedResponse | string {
  if (AMOUNT.test(said) || CHANGE_OF_MIND.test(said)) return call('withdraw_call', { calls: [1] });
  return NO_NEWS;
}

function reportOf({ text, isError }: Result): string {
  if (!isError) return 'Done. The money is on its way back to you.';
  if (/\blimit\b/.test(text))
    return 'I am sorry, that is more than I can refund to you this month.';
  return 'I am sorry, that refund was not made.';
}

/** Looks the orders up, asks for the refund, and says what came of it. */
function nextStep(messages: readonly Message[]): ScriptedResponse | string {
  const at = messages.findLastIndex((message) => message.role === 'user' && isWish(message.text));
  const [wish = ''] = saidIn(messages.slice(Math.max(at, 0), at + 1));
  if (!wish || messages.slice(at).some(isLastWord)) return HELP;
  if (CHANGE_OF_MIND.test(wish)) return 'All right. I will leave it as it is.';
  const id = saidIn(messages)
    .findLast((text) => ORDER.test(text))
    ?.match(ORDER)?.[0];
  if (!id) return 'Which order is that about?';

  const results = messages.slice(at).filter((message) => message.role === 'tool');
  const refunded = results.findLast(({ tool }) => tool === 'refund');
  if (refunded) return reportOf(refunded);
  const listed = results.findLast(({ tool }) => tool === 'list_orders');
  if (!listed) return call('list_orders');
  if (listed.isError) return 'I cannot see your orders just now.';

  const order = (JSON.parse(listed.text) as Statement[]).find((one) => one.id === id);
  if (!order) return `I cannot find order ${id} among yours.`;
  const amount = Number(AMOUNT.exec(wish)?.[1] ?? (order.paid - order.refunded).toFixed(2));
  if (amount === 0) return `There is nothing to refund on order ${id}.`;
  const text = `I am asking for a refund of ${dollars(amount)} on order ${id}.`;
  return { text, ...call('refund', { order: id, amount }) };
}

export function answer({ messages, tools }: Request): ScriptedResponse | string {
  const isWaiting = tools.some(({ name }) => name === 'withdraw_call');
  return isWaiting ? whileWaiting(saidIn(messages).at(-1) ?? '') : nextStep(messages);
}

export const scripted = scriptedModel((request) => setTimeout(THINKING_MS, answer(request)));
