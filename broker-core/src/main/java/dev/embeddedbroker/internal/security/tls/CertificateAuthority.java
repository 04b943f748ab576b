package dev.embeddedbroker.internal.security.tls;

import dev.embeddedbroker.internal.protocol.Addresses;
import dev.embeddedbroker.internal.security.credentials.Secrets;
import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import javax.security.auth.x500.X500Principal;

/** Issues X.509 certificates for P-256 keys, in memory. Its own key is never given out. */
public final class CertificateAuthority {
  private static final byte[] ECDSA_WITH_SHA256 = Der.sequence(Der.objectId("2a8648ce3d040302"));
  private static final String SUBJECT_KEY_ID = "551d0e";
  private static final String KEY_USAGE = "551d0f";
  private static final String ALTERNATIVE_NAMES = "551d11";
  private static final String BASIC_CONSTRAINTS = "551d13";
  private static final String AUTHORITY_KEY_ID = "551d23";
  private static final byte SIGNS_CERTIFICATES = 0x04;
  private static final int DNS_NAME = 2;
  private static final int IP_ADDRESS = 7;

  private final X500Principal name = new X500Principal("CN=Embedded Broker CA");
  private final KeyPair keys = newKeys();
  private final X509Certificate certificate =
      sign(
          name,
          keys.getPublic(),
          critical(BASIC_CONSTRAINTS, Der.sequence(Der.yes())),
          critical(KEY_USAGE, Der.bits(2, SIGNS_CERTIFICATES)),
          extension(SUBJECT_KEY_ID, Der.octets(keyId())));

  /** A key and the certificate for it. */
  record Identity(PrivateKey key, X509Certificate certificate) {
    @Override
    public String toString() {
      return certificate.getSubjectX500Principal().getName();
    }
  }

  X509Certificate certificate() {
    return certificate;
  }

  Identity issueToClient(X500Principal subject) {
    KeyPair pair = newKeys();
    return new Identity(pair.getPrivate(), sign(subject, pair.getPublic(), issuerId()));
  }

  /** Each host is a name or an address. */
  Identity issueToServer(Collection<String> hosts) {
    KeyPair pair = newKeys();
    byte[] names =
        Der.sequence(
            hosts.stream().map(CertificateAuthority::alternativeName).toArray(byte[][]::new));
    return new Identity(
        pair.getPrivate(),
        sign(
            new X500Principal("CN=Embedded Broker"),
            pair.getPublic(),
            issuerId(),
            extension(ALTERNATIVE_NAMES, names)));
  }

  private X509Certificate sign(X500Principal subject, PublicKey key, byte[]... extensions) {
    Instant now = Instant.now();
    byte[] body =
        Der.sequence(
            Der.explicit(0, Der.integer(BigInteger.TWO)), // version 3
            Der.integer(new BigInteger(1, Secrets.randomBytes())),
            ECDSA_WITH_SHA256,
            name.getEncoded(),
            Der.sequence(
                Der.time(now.minus(Duration.ofDays(1))), Der.time(now.plus(Duration.ofDays(365)))),
            subject.getEncoded(),
            key.getEncoded(),
            Der.explicit(3, Der.sequence(extensions)));
    try {
      Signature signature = Signature.getInstance("SHA256withECDSA");
      signature.initSign(keys.getPrivate());
      signature.update(body);
      byte[] whole = Der.sequence(body, ECDSA_WITH_SHA256, Der.bits(0, signature.sign()));
      return (X509Certificate)
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(whole));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Cannot make a certificate for " + subject, e);
    }
  }

  // Strict verifiers, such as Python's, insist on key ids.
  private byte[] keyId() {
    return Arrays.copyOf(Secrets.digest("SHA-256", keys.getPublic().getEncoded()), 20);
  }

  private byte[] issuerId() {
    return extension(AUTHORITY_KEY_ID, Der.sequence(Der.implicit(0, keyId())));
  }

  private static byte[] alternativeName(String host) {
    InetAddress address = Addresses.literal(host);
    return address == null
        ? Der.implicit(DNS_NAME, Secrets.utf8(host))
        : Der.implicit(IP_ADDRESS, address.getAddress());
  }

  private static byte[] extension(String id, byte[] value) {
    return Der.sequence(Der.objectId(id), Der.octets(value));
  }

  private static byte[] critical(String id, byte[] value) {
    return Der.sequence(Der.objectId(id), Der.yes(), Der.octets(value));
  }

  private static KeyPair newKeys() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime cannot make elliptic-curve keys", e);
    }
  }
}
