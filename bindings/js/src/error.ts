/** What kind of thing went wrong. `Stale` is a handle or an object that is gone, or a delta that came late. */
export type ErrorKind =
  | "Io"
  | "NotAPack"
  | "Truncated"
  | "NewerVersion"
  | "Damaged"
  | "UnknownName"
  | "Stale"
  | "InvalidArgument"
  | "Limit"
  | "Ambiguous"
  | "NotASave"
  | "OutOfStep";

/** Why a pack could not be opened, a name found or an edit made. An argument of the wrong type is a `TypeError` instead. */
export class UnderfootError extends Error {
  override readonly name = "UnderfootError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
