package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.credentials.ScramUsers;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData.AlterUserScramCredentialsResult;

/** AlterUserScramCredentials (KIP-554). A request may change each user once. */
public final class AlterUserScramCredentialsHandler
    implements Handler<
        AlterUserScramCredentialsRequestData, AlterUserScramCredentialsResponseData> {
  private final ScramUsers users;
  private final Access access;

  public AlterUserScramCredentialsHandler(Domain domain) {
    this.users = domain.security().scramUsers();
    this.access = domain.access();
  }

  @Override
  public AlterUserScramCredentialsRequestData newRequest() {
    return new AlterUserScramCredentialsRequestData();
  }

  @Override
  public Reply<AlterUserScramCredentialsResponseData> handle(
      AlterUserScramCredentialsRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.ALTER);
    Changes changes = new Changes();
    request
        .deletions()
        .forEach(
            each ->
                changes.plan(each.name(), () -> users.planDeletion(each.name(), each.mechanism())));
    request
        .upsertions()
        .forEach(
            each ->
                changes.plan(
                    each.name(),
                    () ->
                        users.planUpsert(
                            each.name(),
                            each.mechanism(),
                            each.iterations(),
                            each.salt(),
                            each.saltedPassword())));
    var response = new AlterUserScramCredentialsResponseData();
    changes.accepted.forEach(
        (user, change) -> {
          change.run();
          response
              .results()
              .add(new AlterUserScramCredentialsResult().setUser(user).setErrorMessage(null));
        });
    changes.refused.forEach((user, refusal) -> response.results().add(failed(user, refusal)));
    return Reply.now(response);
  }

  @Override
  public Reply<AlterUserScramCredentialsResponseData> refuse(
      AlterUserScramCredentialsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new AlterUserScramCredentialsResponseData()
            .setResults(
                Stream.concat(
                        request.deletions().stream().map(each -> each.name()),
                        request.upsertions().stream().map(each -> each.name()))
                    .distinct()
                    .sorted()
                    .map(user -> failed(user, refusal))
                    .toList()));
  }

  private static AlterUserScramCredentialsResult failed(String user, Refusal refusal) {
    return new AlterUserScramCredentialsResult()
        .setUser(user)
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage());
  }

  private static final class Changes {
    final Map<String, Runnable> accepted = new LinkedHashMap<>();
    final Map<String, Refusal> refused = new LinkedHashMap<>();

    void plan(String user, Supplier<Runnable> check) {
      if (accepted.remove(user) != null) {
        refused.put(
            user,
            new Refusal(
                ErrorCode.DUPLICATE_RESOURCE,
                "A user credential cannot be altered twice in the same request"));
      } else if (!refused.containsKey(user)) {
        try {
          accepted.put(user, check.get());
        } catch (Refusal refusal) {
          refused.put(user, refusal);
        }
      }
    }
  }
}
