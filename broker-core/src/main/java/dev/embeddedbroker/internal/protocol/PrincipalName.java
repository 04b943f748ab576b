package dev.embeddedbroker.internal.protocol;

/** A principal in the two parts that the delegation token APIs carry. */
public record PrincipalName(String type, String name) {
  public static final String USER = "User";

  public static PrincipalName of(Caller caller) {
    return new PrincipalName(USER, caller.peer().principal().substring(USER.length() + 1));
  }

  @Override
  public String toString() {
    return type + ":" + name;
  }
}
