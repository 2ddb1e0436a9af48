// An answer's type has every key that any arguments can bring, so many are optional.

export type With<T, K extends keyof T> = T & { [Key in K]-?: Exclude<T[Key], undefined> };

export function hasKeys<T, K extends keyof T>(value: T, ...keys: K[]): value is With<T, K> {
  return keys.every((key) => value[key] !== undefined);
}

/** For keys that the arguments have asked for. It gives the same object back, or throws. */
export function withKeys<T, K extends keyof T>(value: T, ...keys: K[]): With<T, K> {
  if (hasKeys(value, ...keys)) return value;
  throw new Error(`the answer lacks ${keys.filter((key) => !hasKeys(value, key)).join(", ")}`);
}
