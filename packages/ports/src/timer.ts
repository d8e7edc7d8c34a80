/** The longest that a timer can wait. A longer one fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
