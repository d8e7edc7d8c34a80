/** A bundler that meets two classes of one name numbers the second. */
const BUNDLER_SUFFIX = /\$?\d+$/;

function descendsFrom(value: object, className: string): boolean {
  const prototype = Object.getPrototypeOf(value) as { readonly constructor?: unknown } | null;
  if (!prototype) return false;
  const maker = prototype.constructor;
  if (typeof maker === 'function' && maker.name.replace(BUNDLER_SUFFIX, '') === className)
    return true;
  return descendsFrom(prototype, className);
}

/**
 * Makes `instanceof` hold for the same class from another copy of its package, such as the one that
 * a tool's library brings. All that every version's class has in common is its name and its shape,
 * so those decide. Parsed data has no class, and never passes. Code could, so this is not for a
 * class that confers a right, such as a lease.
 */
export function recogniseCopies(
  shared: abstract new (...given: never[]) => object,
  className: string,
  hasShape: (value: Record<string, unknown>) => boolean,
): void {
  // A minifier would change it.
  Object.defineProperty(shared, 'name', { value: className });
  Object.defineProperty(shared, Symbol.hasInstance, {
    value(this: unknown, value: unknown): boolean {
      if (Function.prototype[Symbol.hasInstance].call(this, value)) return true;
      // A subclass inherits this method, and must not take its parent's instances for its own.
      if (this !== shared || typeof value !== 'object' || value === null) return false;
      return descendsFrom(value, className) && hasShape(value as Record<string, unknown>);
    },
  });
}
