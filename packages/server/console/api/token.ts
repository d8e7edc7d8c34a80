import { useSyncExternalStore } from 'react';

const KEY = 'tollgate.token';
const listeners = new Set<() => void>();

/** It is kept for this tab only, and never in a cookie, so no other site can make use of it. */
export const currentToken = (): string | null => sessionStorage.getItem(KEY);

export function setToken(token: string | null): void {
  if (token === null) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, token);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useToken = (): string | null => useSyncExternalStore(subscribe, currentToken);

/** Signs in from a link that ends in `#token=…`, and takes the token out of the address bar. */
export function takeTokenFromAddress(): void {
  const token = /^#token=([!-~]+)$/.exec(location.hash)?.[1];
  if (token === undefined) return;
  location.replace('#/');
  setToken(token);
}
