/** A variable that `start.ts` sets. */
export function setting(name: 'SHOP_SECRET' | 'PAYMENTS_URL'): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}, or start the shop with \`pnpm shop\`.`);
  return value;
}
