import { useState } from 'react';
import useSWR from 'swr';
import type { SWRConfiguration, SWRResponse } from 'swr';
import useSWRInfinite from 'swr/infinite';
import { call } from './client.ts';
import type { ApiError } from './client.ts';
import type { Endpoint, Input, Item, Reply } from './routes.ts';

/** How often what no event announces is asked for again. */
export const POLL_INTERVAL_MS = 3000;

type Reading = Extract<Endpoint, `GET ${string}`>;

interface Options<Value> extends SWRConfiguration<Value, ApiError> {
  /** The answer is asked for again when this changes. */
  readonly version?: number;
}

/** An answer of the API, kept fresh. With no input, nothing is asked. */
export function useApi<At extends Reading>(
  endpoint: At,
  input: Input<At> | undefined,
  { version, ...options }: Options<Reply<At>> = {},
): SWRResponse<Reply<At>, ApiError> {
  const key = input && ([endpoint, input, version] as const);
  return useSWR(key, ([, given]) => call(endpoint, given), options);
}

/** The pages of a list that have been loaded. */
export interface Pages<At extends Listing> {
  readonly items: Item<At>[] | undefined;
  /** For what a page says of its whole list. */
  readonly first: Reply<At> | undefined;
  readonly error: ApiError | undefined;
  /** Missing once the last page is in. */
  readonly loadMore: (() => void) | undefined;
  readonly refresh: () => void;
}

/** The routes that give a list page by page. */
type Listing = { [At in Reading]: Reply<At> extends { items: unknown } ? At : never }[Reading];

/** A paged list, polled. */
export function usePages<At extends Listing>(endpoint: At, input: Input<At>): Pages<At> {
  type Page = { readonly items: Item<At>[]; readonly next?: string };
  const { data, error, size, setSize, mutate } = useSWRInfinite<Page, ApiError>(
    (_index, previous: Page | null) =>
      previous && previous.next === undefined ? null : [endpoint, input, previous?.next],
    ([, , after]: [At, Input<At>, string?]) =>
      call(endpoint, { ...input, query: { ...input.query, after } }) as Promise<Page>,
    { refreshInterval: POLL_INTERVAL_MS, revalidateAll: true },
  );
  return {
    items: data?.flatMap(({ items }) => items),
    first: data?.[0] as Reply<At> | undefined,
    error,
    loadMore: data?.at(-1)?.next === undefined ? undefined : () => void setSize(size + 1),
    refresh: () => void mutate(),
  };
}

/** Something that a person sets off, one at a time, and what went wrong with it. */
export interface Action {
  readonly isBusy: boolean;
  readonly error: Error | undefined;
  readonly run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });
  function run(work: () => Promise<unknown>): void {
    if (state.isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (error: unknown) => setState({ isBusy: false, error: error as Error }),
    );
  }
  return { isBusy: state.isBusy, error: state.error, run };
}
