import { createContext, use } from 'react';
import type { Me } from '../api/shapes.ts';

/** Who is signed in. */
export const Viewer = createContext<Me>({ id: '', tenant: '', roles: [] });

/** It only decides what is offered. The server decides what is allowed. */
export const useHasRole = (role: string): boolean => use(Viewer).roles.includes(role);
