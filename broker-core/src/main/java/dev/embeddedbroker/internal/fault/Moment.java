package dev.embeddedbroker.internal.fault;

/** When, on a request's way, a rule looks at it. */
public enum Moment {
  /** Before the work, or while a fetch waits for records. */
  ARRIVAL,
  /** After work that met no error. */
  SUCCESS,
  /** When there is a response, whatever it says. */
  RESPONSE,
  /** At any time until the response is sent. */
  ANY
}
