// The amounts of limits, which are summed exactly.
const PLACES = 9;
const ONE = 10n ** BigInt(PLACES);

/** An amount in billionths. It is rounded from the number as it is written, so 0.1 is exact. */
export function billionthsOf(amount: number): bigint {
  if (Number.isSafeInteger(amount)) return BigInt(amount) * ONE;
  if (amount < 0) return -billionthsOf(-amount);
  const [mantissa = '', exponent] = amount.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const shift = Number(exponent) + PLACES - (digits.length - 1);
  const scale = 10n ** BigInt(Math.abs(shift));
  return shift >= 0 ? BigInt(digits) * scale : (BigInt(digits) + scale / 2n) / scale;
}

/** The nearest number to so many billionths. */
export const amountOf = (billionths: bigint): number => Number(`${billionths}e-${PLACES}`);
