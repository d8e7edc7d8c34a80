import { createContext, use } from 'react';
import type { Me, OpenRequest } from '../api/routes.ts';

/** Who is signed in. */
export const Viewer = createContext<Me>({ id: '', tenant: '', roles: [] });

/** It only decides what is offered. The server decides what is allowed. */
export const useHasRole = (role: string): boolean => use(Viewer).roles.includes(role);

/** Whether the viewer asked for this, and so must leave approving or settling it to someone else. */
export function useIsOwn({ requesters = [] }: OpenRequest): boolean {
  const { id, oneOfSeveral = false } = use(Viewer);
  return oneOfSeveral && requesters.includes(id);
}
