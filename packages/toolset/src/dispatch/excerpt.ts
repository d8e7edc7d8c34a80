import type { Json } from '@tollgate/types';
import { parseJson, protectNumbers, restoreNumbers } from '@tollgate/types/internal';

/** Room for the words that mark a gap. */
const GAP_BYTES = 100;
/** A member that is shortened to less than this says too little. Some are left out instead. */
const MIN_SHARE_BYTES = 2048;
const MAX_DEPTH = 32;

interface Limits {
  readonly maxLines: number;
  readonly maxBytes: number;
}

/** An item of a list, or a field of an object with its `"key":`. */
interface Member {
  readonly label: string;
  readonly value: Json;
  readonly bytes: number;
}

const bytesOf = (text: string): number => Buffer.byteLength(text);

/** The two ends of a text, in whole lines where that costs little, and never half a character. */
function endsOf(text: string, limits: Limits): string {
  const maxBytes = Math.max(0, Math.floor((limits.maxBytes - GAP_BYTES) / 2));
  const maxLines = limits.maxLines / 2 - 1;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes));
  const first = text.slice(0, read).split(/(?<=\n)/);
  if (first.length > 1 && bytesOf(first.at(-1) ?? '') < maxBytes / 8) first.pop();
  const head = first.slice(0, maxLines).join('');

  const rest = Buffer.from(text.slice(Math.max(head.length, text.length - maxBytes)));
  const end = rest.toString('utf8', Math.max(0, rest.length - maxBytes));
  const last = end.replace(/^\uFFFD{1,3}/, '').split(/(?<=\n)/);
  if (last.length > 1 && bytesOf(last[0] ?? '') < maxBytes / 8) last.shift();
  const tail = last.slice(-maxLines).join('');

  const gap = `[${text.length - head.length - tail.length} characters left out, from offset ${head.length}]`;
  // Joining makes a copy, so that a huge text can be freed.
  return [head, head.endsWith('\n') ? '' : '\n', gap, '\n', tail].join('');
}

function shortString(text: string, maxBytes: number): string {
  // An escape takes up to six bytes for one.
  for (let room = maxBytes; room > 2 * GAP_BYTES; room = Math.floor(room * 0.7)) {
    const ends = endsOf(text, { maxLines: Infinity, maxBytes: room });
    // An offset within one string would be taken for an offset in the result.
    const json = JSON.stringify(ends.replace(/( characters left out), from offset \d+\]/, '$1]'));
    if (bytesOf(json) <= maxBytes) return json;
  }
  return `"[${text.length} characters left out]"`;
}

/** The most that each member may take, if all of them are to fit. */
function shareOf(members: readonly Member[], maxBytes: number): number {
  let left = maxBytes;
  for (const [index, bytes] of Uint32Array.from(members, (one) => one.bytes)
    .sort()
    .entries()) {
    const share = Math.floor(left / (members.length - index));
    if (bytes > share) return share;
    left -= bytes;
  }
  return maxBytes;
}

function shortMembers(
  members: readonly Member[],
  maxBytes: number,
  depth: number,
  gapOf: (count: number) => string,
): string {
  const written = ({ label, value }: Member, share: number): string =>
    label + shortJson(value, share - bytesOf(label) - 1, depth + 1);

  const share = shareOf(members, maxBytes);
  if (share >= MIN_SHARE_BYTES) {
    const all = members.map((member) => written(member, share)).join();
    if (bytesOf(all) <= maxBytes) return all;
  }
  const half = Math.floor((maxBytes - GAP_BYTES) / 2);
  function leading(from: readonly Member[]): string[] {
    const taken: string[] = [];
    let left = half;
    for (const member of from) {
      const text = written(member, half);
      left -= bytesOf(text) + 1;
      if (left < 0) break;
      taken.push(text);
    }
    return taken;
  }
  const head = leading(members);
  const tail = leading(members.slice(head.length).reverse()).reverse();
  const count = members.length - head.length - tail.length;
  return [...head, ...(count > 0 ? [gapOf(count)] : []), ...tail].join();
}

/** A value as JSON, with the middle of its long strings, lists and objects left out. */
function shortJson(value: Json, maxBytes: number, depth: number): string {
  const whole = JSON.stringify(value);
  if (bytesOf(whole) <= maxBytes) return whole;
  if (typeof value === 'string') return shortString(value, maxBytes);
  if (typeof value !== 'object' || value === null) return whole;
  if (depth > MAX_DEPTH || maxBytes < GAP_BYTES) return '"[left out]"';

  const isList = Array.isArray(value);
  const members = Object.entries(value).map(([key, member]: [string, Json]): Member => {
    const label = isList ? '' : `${JSON.stringify(key)}:`;
    return { label, value: member, bytes: bytesOf(label + JSON.stringify(member)) + 1 };
  });
  const gapOf = (count: number): string =>
    isList ? `"[${count} items left out]"` : `"[${count} fields left out]":null`;
  const inside = shortMembers(members, maxBytes - 2, depth, gapOf);
  return isList ? `[${inside}]` : `{${inside}}`;
}

function shortenedJson(text: string, maxBytes: number): string | undefined {
  const value = /^\s*[[{]/.test(text) && parseJson(text) && parseJson(protectNumbers(text));
  try {
    return value ? restoreNumbers(shortJson(value, maxBytes, 0)) : undefined;
  } catch {
    // It is nested too deeply to be written again.
    return undefined;
  }
}

/** The head and the tail of a text that is past these limits, with each gap marked. JSON stays JSON. */
export function excerptOf(text: string, limits: Limits): string {
  return shortenedJson(text, limits.maxBytes) ?? endsOf(text, limits);
}
