/** A transport's word that a message did not reach the server. */
export class Unsent extends Error {}
