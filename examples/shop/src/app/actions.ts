'use server';

import { signIn, signOut } from '../shop/accounts.ts';

export async function signInAs(id: string): Promise<void> {
  await signIn(id);
}

export async function leave(): Promise<void> {
  await signOut();
}
