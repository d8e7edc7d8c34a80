import type { Client } from '@modelcontextprotocol/client';
import { MAX_TIMER_MS } from '@tollgate/ports/internal';
import { z } from 'zod';
import { nameOf } from './tools/definition.ts';

const MAX_PAGES = 1000;
const MAX_ITEMS = 10_000;

const LISTS = {
  tools: { method: 'tools/list', capability: 'tools' },
  prompts: { method: 'prompts/list', capability: 'prompts' },
  resources: { method: 'resources/list', capability: 'resources' },
  resourceTemplates: { method: 'resources/templates/list', capability: 'resources' },
} as const;

/** What a server can be asked to list. */
export type ListName = keyof typeof LISTS;

/** Every page of a list, unchecked. */
export interface List {
  readonly items: readonly unknown[];
  /** How long the server says that it may be kept. 0 if it says nothing. */
  readonly ttlMs: number;
}

/** The SDK's own schemas would refuse a whole list for one faulty item. */
const Page = z.looseObject({ nextCursor: z.string().nullish(), ttlMs: z.number().catch(0) });
const Items = z.array(z.unknown());

/** Asks for a whole list. It is empty if the server does not offer that kind. */
export async function fetchList(
  client: Client,
  name: ListName,
  signal: AbortSignal,
): Promise<List> {
  const { method, capability } = LISTS[name];
  if (!client.getServerCapabilities()?.[capability]) return { items: [], ttlMs: 0 };
  let items: unknown[] = [];
  let ttlMs = Infinity;
  let cursor: string | undefined;
  for (let count = 0; count < MAX_PAGES && items.length <= MAX_ITEMS; count++) {
    const request = { method, params: { cursor } };
    const page = await client.request(request, Page, { signal, timeout: MAX_TIMER_MS });
    items = items.concat(Items.parse(page[name]));
    ttlMs = Math.min(ttlMs, page.ttlMs);
    if (!page.nextCursor) return { items, ttlMs };
    cursor = page.nextCursor;
  }
  throw new Error(`its list of ${name} goes on past ${MAX_PAGES} pages or ${MAX_ITEMS} ${name}`);
}

/** The tools that the SDK leaves out on 2026-07-28, for a faulty `x-mcp-header` in their schema. */
export async function toolsWithFaultyHeaders(
  client: Client,
  listed: readonly unknown[],
  signal: AbortSignal,
): Promise<unknown[]> {
  if (client.getProtocolEra() !== 'modern') return [];
  const withHeaders = listed.filter((tool) => JSON.stringify(tool).includes('"x-mcp-header"'));
  if (withHeaders.length === 0) return [];
  const options = { signal, timeout: MAX_TIMER_MS, cacheMode: 'bypass' } as const;
  const sound = new Set((await client.listTools(undefined, options)).tools.map(({ name }) => name));
  return withHeaders.filter((tool) => !sound.has(nameOf(tool)));
}

/** What a client needs so that the SDK reads as many pages as `fetchList` does. */
export const LIST_OPTIONS = { listMaxPages: MAX_PAGES };
