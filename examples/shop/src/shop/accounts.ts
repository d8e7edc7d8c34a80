import { jwtVerify, SignJWT } from 'jose';
import { cookies } from 'next/headers';
import { setting } from './settings.ts';

export interface Account {
  readonly id: string;
  readonly name: string;
  readonly job: 'customer' | 'lead' | 'manager';
  /** Random, so that nobody else can begin a chat of that name first. */
  readonly chatId?: string;
}

/** Demo accounts. They have no passwords, so whoever reaches the shop can be any of them. */
export const ACCOUNTS: readonly Account[] = [
  { id: 'customer-a', name: 'Customer A', job: 'customer', chatId: 'x3JbV8qLm2TfRk7w' },
  { id: 'customer-b', name: 'Customer B', job: 'customer', chatId: 'Nd5sYc9HgP4zUe6a' },
  { id: 'support-lead', name: 'Support lead', job: 'lead' },
  { id: 'support-manager', name: 'Support manager', job: 'manager' },
];

const COOKIE = 'shop_session';

const key = (): Uint8Array => Buffer.from(setting('SHOP_SECRET'));

export async function signIn(id: string): Promise<void> {
  const claims = new SignJWT({ sub: id }).setProtectedHeader({ alg: 'HS256' });
  const signed = await claims.setExpirationTime('7d').sign(key());
  (await cookies()).set(COOKIE, signed, { httpOnly: true, sameSite: 'lax' });
}

export async function signOut(): Promise<void> {
  (await cookies()).delete(COOKIE);
}

/** Who makes this request, if the shop signed their cookie and it has not run out. */
export async function currentAccount(): Promise<Account | undefined> {
  const signed = (await cookies()).get(COOKIE)?.value ?? '';
  const verified = await jwtVerify(signed, key()).catch(() => undefined);
  return ACCOUNTS.find(({ id }) => id === verified?.payload.sub);
}
