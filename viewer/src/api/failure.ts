import type { ErrorCode } from "./questions";

/** The server's codes, and two for a request that never reached a route. */
export type FailureCode = ErrorCode | "unreachable" | "forbidden";

/** The code is for the page to act on. The message is for people, and may change. */
export class Failure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Anything else that a backend throws comes from a reply that broke off. */
export function failureOf(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure("unreachable", messageOf(error));
}
