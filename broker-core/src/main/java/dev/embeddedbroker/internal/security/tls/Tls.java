package dev.embeddedbroker.internal.security.tls;

import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Peer;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;
import org.apache.kafka.common.security.ssl.SslPrincipalMapper;
import org.jspecify.annotations.Nullable;

/** One broker's certificates, and TLS for both ends. It is safe to use from any thread. */
public final class Tls {
  private final CertificateAuthority authority = new CertificateAuthority();
  private final Map<String, CertificateAuthority.Identity> clients = new ConcurrentHashMap<>();
  private final String clientAuth;
  private final List<String> protocols;
  private final List<String> cipherSuites;
  private final SslPrincipalMapper mapper;
  private final SSLContext context;

  public Tls(String host, String clientAuth, Map<String, String> config) {
    this.clientAuth = clientAuth.trim();
    if (!List.of("required", "requested", "none").contains(this.clientAuth)) {
      throw new IllegalArgumentException(
          "Config ssl.client.auth is required, requested or none, not \"" + clientAuth + "\"");
    }
    mapper =
        SslPrincipalMapper.fromRules(config.getOrDefault("ssl.principal.mapping.rules", "DEFAULT"));
    context =
        serverContext(
            authority.issueToServer(
                new LinkedHashSet<>(List.of(host, "localhost", "127.0.0.1", "::1"))));
    SSLParameters supported = context.getSupportedSSLParameters();
    protocols = chosen(config, "ssl.enabled.protocols", supported.getProtocols());
    cipherSuites = chosen(config, "ssl.cipher.suites", supported.getCipherSuites());
    if (!cipherSuites.isEmpty()
        && cipherSuites.stream().allMatch(suite -> suite.contains("_RSA_"))) {
      throw new IllegalArgumentException(
          "Config ssl.cipher.suites has only RSA suites, and the broker's key is ECDSA");
    }
  }

  /** The broker's end of a new connection. */
  public SSLEngine newEngine() {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    if (clientAuth.equals("required")) {
      engine.setNeedClientAuth(true);
    } else {
      engine.setWantClientAuth(asksForCertificates());
    }
    if (!protocols.isEmpty()) {
      engine.setEnabledProtocols(protocols.toArray(String[]::new));
    }
    if (!cipherSuites.isEmpty()) {
      engine.setEnabledCipherSuites(cipherSuites.toArray(String[]::new));
    }
    return engine;
  }

  /** Who the client of a finished handshake is, or null if no mapping rule fits its certificate. */
  public @Nullable String principalOf(SSLSession session) {
    try {
      return "User:" + mapper.getName(session.getPeerPrincipal().getName());
    } catch (SSLPeerUnverifiedException noCertificate) {
      return Peer.ANONYMOUS;
    } catch (IOException noRule) {
      return null;
    }
  }

  public String principalOf(String user) {
    String name = subjectOf(user).getName();
    try {
      return "User:" + mapper.getName(name);
    } catch (IOException noRule) {
      throw new IllegalArgumentException(
          "No rule in ssl.principal.mapping.rules fits " + name + ". End them with DEFAULT",
          noRule);
    }
  }

  public String clientAuth() {
    return clientAuth;
  }

  public boolean asksForCertificates() {
    return !clientAuth.equals("none");
  }

  public Map<String, String> clientConfig(String user) {
    Map<String, String> config = new LinkedHashMap<>();
    config.put("ssl.truststore.type", "PEM");
    config.put("ssl.truststore.certificates", pem(authority.certificate()));
    if (asksForCertificates()) {
      var identity =
          clients.computeIfAbsent(user, name -> authority.issueToClient(subjectOf(name)));
      config.put("ssl.keystore.type", "PEM");
      config.put("ssl.keystore.key", pem("PRIVATE KEY", identity.key().getEncoded()));
      config.put("ssl.keystore.certificate.chain", pem(identity.certificate()));
    }
    return config;
  }

  private SSLContext serverContext(CertificateAuthority.Identity server) {
    try {
      // PKCS12 would spend a tenth of a second on encrypting a key that never leaves memory.
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      char[] password = {'-'};
      store.setKeyEntry("broker", server.key(), password, new Certificate[] {server.certificate()});
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, password);

      KeyStore trusted = KeyStore.getInstance("JKS");
      trusted.load(null, null);
      trusted.setCertificateEntry("authority", authority.certificate());
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);

      SSLContext result = SSLContext.getInstance("TLS");
      result.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return result;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("Cannot set up TLS", e);
    }
  }

  /** A user is a common name, or a whole distinguished name if it has an equals sign. */
  private static X500Principal subjectOf(String user) {
    try {
      return new X500Principal(
          user.contains("=") ? user : "CN=" + user.replaceAll("[,+\"\\\\<>;#]", "\\\\$0"));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "User \"" + user + "\" has an equals sign but is not a distinguished name", e);
    }
  }

  private static List<String> chosen(Map<String, String> config, String name, String[] supported) {
    Settings settings = config::get;
    List<String> items = settings.getList(name);
    for (String item : items) {
      if (!Arrays.asList(supported).contains(item)) {
        throw new IllegalArgumentException(
            "Config " + name + " names " + item + ", which this Java runtime does not have");
      }
    }
    return items;
  }

  private static String pem(X509Certificate certificate) {
    try {
      return pem("CERTIFICATE", certificate.getEncoded());
    } catch (CertificateEncodingException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String pem(String label, byte[] der) {
    return "-----BEGIN "
        + label
        + "-----\n"
        + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der)
        + "\n-----END "
        + label
        + "-----\n";
  }
}
