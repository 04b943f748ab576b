package dev.embeddedbroker.internal.security.acl;

import dev.embeddedbroker.internal.protocol.Peer;

/** One rule: a principal, from a host, is allowed or denied an operation on some resources. */
public record Acl(
    Resource kind,
    String name,
    boolean prefixed,
    String principal,
    String host,
    Operation operation,
    boolean allows) {
  static final String WILDCARD = "*";

  // Wire codes. UNKNOWN and ANY are the same in every field.
  static final byte UNKNOWN = 0;
  static final byte ANY = 1;
  static final byte MATCH = 2;
  static final byte LITERAL = 3;
  static final byte PREFIXED = 4;
  static final byte DENY = 2;
  static final byte ALLOW = 3;

  public byte patternCode() {
    return prefixed ? PREFIXED : LITERAL;
  }

  public byte permissionCode() {
    return allows ? ALLOW : DENY;
  }

  boolean covers(Resource resourceKind, String resource) {
    return kind == resourceKind
        && (prefixed ? resource.startsWith(name) : name.equals(resource) || isForAll());
  }

  boolean isForAll() {
    return !prefixed && name.equals(WILDCARD);
  }

  boolean appliesTo(Peer peer) {
    if (!principal.equals(peer.principal()) && !principal.equals("User:*")) {
      return false;
    }
    String address = peer.address().getHostAddress();
    return host.equals(WILDCARD)
        || host.equals(address)
        || (host.contains("/") && Subnet.parse(host).contains(peer.address()));
  }

  boolean names(Operation wanted) {
    return operation == wanted || operation == Operation.ALL;
  }

  /** To be allowed to use a thing is to be allowed to describe it. A denial implies nothing. */
  boolean implies(Operation wanted) {
    return allows
        && switch (operation) {
          case READ, WRITE, DELETE, ALTER -> wanted == Operation.DESCRIBE;
          case ALTER_CONFIGS -> wanted == Operation.DESCRIBE_CONFIGS;
          default -> false;
        };
  }
}
