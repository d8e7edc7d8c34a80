export const dollars = (amount: number): string => `$${amount.toFixed(2)}`;
