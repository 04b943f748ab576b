package dev.embeddedbroker.internal.security.tls;

import dev.embeddedbroker.internal.config.Endpoint;
import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Peer;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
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

/**
 * One listener's TLS, for both ends. With no key store of the user's, it makes its own certificate.
 * It is safe to use from any thread.
 */
public final class Tls {
  private final CertificateAuthority authority;
  private final List<Certificate> forClientsToTrust = new ArrayList<>();
  private final Map<String, CertificateAuthority.Identity> clients = new ConcurrentHashMap<>();
  private final String clientAuth;
  private final List<String> protocols;
  private final List<String> cipherSuites;
  private final SslPrincipalMapper mapper;
  private final SSLContext context;

  public Tls(
      ListenerSpec listener, CertificateAuthority authority, String clientAuth, Settings config) {
    this.authority = authority;
    this.clientAuth = clientAuth.trim().toLowerCase(Locale.ROOT);
    if (!List.of("required", "requested", "none").contains(this.clientAuth)) {
      throw new IllegalArgumentException(
          "Config ssl.client.auth is required, requested or none, not \"" + clientAuth + "\"");
    }
    mapper = SslPrincipalMapper.fromRules(config.getString("ssl.principal.mapping.rules"));
    Stores own = Stores.areNamedIn(config) ? new Stores(listener.name(), config) : null;
    context = serverContext(listener, own);
    SSLParameters supported = context.getSupportedSSLParameters();
    protocols = chosen(config, "ssl.enabled.protocols", supported.getProtocols());
    cipherSuites = chosen(config, "ssl.cipher.suites", supported.getCipherSuites());
    if ((own == null || own.keys == null)
        && !cipherSuites.isEmpty()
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
    config.put(
        "ssl.truststore.certificates",
        forClientsToTrust.stream().map(Tls::pem).collect(Collectors.joining()));
    if (asksForCertificates()) {
      var identity =
          clients.computeIfAbsent(user, name -> authority.issueToClient(subjectOf(name)));
      config.put("ssl.keystore.type", "PEM");
      config.put("ssl.keystore.key", pem("PRIVATE KEY", identity.key().getEncoded()));
      config.put("ssl.keystore.certificate.chain", pem(identity.certificate()));
    }
    return config;
  }

  private SSLContext serverContext(ListenerSpec listener, @Nullable Stores own) {
    try {
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      if (own != null && own.keys != null) {
        keys.init(own.keys, own.keyPassword);
        for (String alias : Collections.list(own.keys.aliases())) {
          Certificate[] chain = own.keys.getCertificateChain(alias);
          if (chain != null) {
            forClientsToTrust.add(chain[chain.length - 1]);
          }
        }
        if (forClientsToTrust.isEmpty()) {
          throw new IllegalArgumentException(
              "The ssl.keystore of listener " + listener.name() + " holds no private key");
        }
      } else {
        Set<String> hosts =
            new LinkedHashSet<>(listener.advertised().stream().map(Endpoint::host).toList());
        hosts.addAll(List.of("localhost", "127.0.0.1", "::1"));
        CertificateAuthority.Identity server = authority.issueToServer(hosts);
        // PKCS12 would spend a tenth of a second on encrypting a key that never leaves memory.
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        char[] password = {'-'};
        store.setKeyEntry(
            "broker", server.key(), password, new Certificate[] {server.certificate()});
        keys.init(store, password);
        forClientsToTrust.add(authority.certificate());
      }

      // Our own authority signs only what clientConfig() hands out.
      KeyStore trusted = KeyStore.getInstance("JKS");
      trusted.load(null, null);
      trusted.setCertificateEntry("authority", authority.certificate());
      if (own != null && own.trusted != null) {
        for (String alias : Collections.list(own.trusted.aliases())) {
          trusted.setCertificateEntry("own " + alias, own.trusted.getCertificate(alias));
        }
      }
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

  private static List<String> chosen(Settings settings, String name, String[] supported) {
    List<String> items = settings.getList(name);
    for (String item : items) {
      if (!Arrays.asList(supported).contains(item)) {
        throw new IllegalArgumentException(
            "Config " + name + " names " + item + ", which this Java runtime does not have");
      }
    }
    return items;
  }

  private static String pem(Certificate certificate) {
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
