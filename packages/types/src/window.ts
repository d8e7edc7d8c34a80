/** A model's context window, unless the limits say otherwise. */
export const DEFAULT_WINDOW_TOKENS = 128_000;

/** On the low side for English, so that code and other scripts are not underestimated by much. */
export const BYTES_PER_TOKEN = 3.5;

/** The share of the window past which a history is compacted. */
export const COMPACT_AT = 0.8;
