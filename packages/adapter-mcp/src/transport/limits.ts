/** The most that a server may send as one message: room for four images of 10 MiB, in base64. */
export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

/** What is said of a server that sends more. */
export const TOO_LARGE = `it sent a message of over ${MAX_MESSAGE_BYTES} bytes`;
