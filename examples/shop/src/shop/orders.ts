import { refundsOf } from './payments.ts';

/** Amounts are in dollars. */
export interface Order {
  readonly id: string;
  readonly customer: string;
  readonly item: string;
  readonly paid: number;
}

export const ORDERS: readonly Order[] = [
  { id: '1001', customer: 'customer-a', item: 'Desk lamp', paid: 120 },
  { id: '1002', customer: 'customer-a', item: 'Wool rug', paid: 90 },
  { id: '1003', customer: 'customer-a', item: 'Armchair', paid: 280 },
  { id: '1004', customer: 'customer-a', item: 'Set of mugs', paid: 36 },
  { id: '2001', customer: 'customer-b', item: 'Bookcase', paid: 240 },
  { id: '2002', customer: 'customer-b', item: 'Kettle', paid: 45 },
];

export type Statement = Omit<Order, 'customer'> & { readonly refunded: number };

/** A customer's orders, each with what the payments service has refunded of it. */
export function ordersOf(customer: string): Promise<Statement[]> {
  const own = ORDERS.filter((order) => order.customer === customer);
  return Promise.all(
    own.map(async ({ id, item, paid }) => ({ id, item, paid, refunded: await refundsOf(id) })),
  );
}

export const hasOrder = (customer: string, id: string): boolean =>
  ORDERS.some((order) => order.id === id && order.customer === customer);
