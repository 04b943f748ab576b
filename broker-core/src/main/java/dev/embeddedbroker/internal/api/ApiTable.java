package dev.embeddedbroker.internal.api;

import static dev.embeddedbroker.internal.protocol.Versions.versions;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.cluster.ApiVersionsHandler;
import dev.embeddedbroker.internal.api.cluster.FindCoordinatorHandler;
import dev.embeddedbroker.internal.api.cluster.MetadataHandler;
import dev.embeddedbroker.internal.api.records.FetchHandler;
import dev.embeddedbroker.internal.api.records.ListOffsetsHandler;
import dev.embeddedbroker.internal.api.records.ProduceHandler;
import dev.embeddedbroker.internal.api.txn.InitProducerIdHandler;
import dev.embeddedbroker.internal.protocol.Versions;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every API that we serve. Dispatch, version checks and ApiVersions all come from this table. */
public final class ApiTable {
  private final Map<Short, Row> rows = new TreeMap<>();

  public ApiTable(Domain domain) {
    cluster(domain);
    records(domain);
    transactions(domain);
  }

  private void cluster(Domain d) {
    api(Api.API_VERSIONS, versions(0, 5).flexibleFrom(3), () -> new ApiVersionsHandler(this, d));
    api(Api.METADATA, versions(0, 13).flexibleFrom(9), () -> new MetadataHandler(d));
    api(Api.FIND_COORDINATOR, versions(0, 6).flexibleFrom(3), () -> new FindCoordinatorHandler(d));
  }

  private void records(Domain d) {
    api(Api.PRODUCE, versions(3, 13).flexibleFrom(9), () -> new ProduceHandler(d));
    api(Api.FETCH, versions(4, 18).flexibleFrom(12), () -> new FetchHandler(d));
    api(Api.LIST_OFFSETS, versions(1, 11).flexibleFrom(6), () -> new ListOffsetsHandler(d));
  }

  private void transactions(Domain d) {
    api(Api.INIT_PRODUCER_ID, versions(0, 5).flexibleFrom(2), () -> new InitProducerIdHandler(d));
  }

  /** The rows in the order of their keys. */
  public Collection<Row> rows() {
    return Collections.unmodifiableCollection(rows.values());
  }

  public @Nullable Row find(short key) {
    return rows.get(key);
  }

  private void api(Api api, Versions versions, Supplier<Handler<?, ?>> factory) {
    rows.put(api.key(), new Row(api, versions, factory));
  }

  /** One API. Its handler, and the message classes with it, load when it is first called. */
  public static final class Row {
    private final Api api;
    private final Versions versions;
    private final Supplier<Handler<?, ?>> factory;
    private @Nullable Handler<?, ?> handler;

    Row(Api api, Versions versions, Supplier<Handler<?, ?>> factory) {
      this.api = api;
      this.versions = versions;
      this.factory = factory;
    }

    public Api api() {
      return api;
    }

    public Versions versions() {
      return versions;
    }

    public Handler<?, ?> handler() {
      if (handler == null) {
        handler = factory.get();
      }
      return handler;
    }
  }
}
