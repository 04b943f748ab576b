package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.Policies;
import dev.embeddedbroker.internal.fetch.Fetches;
import dev.embeddedbroker.internal.fetch.share.ShareFetches;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.txn.Transactions;

/** The parts that handlers work on. */
public record Domain(
    BrokerTime time,
    Configs configs,
    Cluster cluster,
    Features features,
    Security security,
    Fetches fetches,
    ShareFetches shareFetches,
    Groups groups,
    Transactions transactions,
    Policies policies) {
  public Access access() {
    return security.access();
  }
}
