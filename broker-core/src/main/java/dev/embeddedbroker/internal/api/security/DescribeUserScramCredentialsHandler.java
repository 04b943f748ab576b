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
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.CredentialInfo;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.DescribeUserScramCredentialsResult;

/** DescribeUserScramCredentials (KIP-554). No users means all. */
public final class DescribeUserScramCredentialsHandler
    implements Handler<
        DescribeUserScramCredentialsRequestData, DescribeUserScramCredentialsResponseData> {
  private final ScramUsers users;
  private final Access access;

  public DescribeUserScramCredentialsHandler(Domain domain) {
    this.users = domain.security().scramUsers();
    this.access = domain.access();
  }

  @Override
  public DescribeUserScramCredentialsRequestData newRequest() {
    return new DescribeUserScramCredentialsRequestData();
  }

  @Override
  public Reply<DescribeUserScramCredentialsResponseData> handle(
      DescribeUserScramCredentialsRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.DESCRIBE);
    List<String> asked = names(request);
    Map<String, Boolean> repeated = new LinkedHashMap<>();
    (asked.isEmpty() ? users.names() : asked)
        .forEach(user -> repeated.merge(user, false, (first, again) -> true));
    var response = new DescribeUserScramCredentialsResponseData();
    repeated.forEach(
        (user, twice) ->
            response
                .results()
                .add(
                    twice
                        ? failed(
                            user,
                            ErrorCode.DUPLICATE_RESOURCE,
                            "Cannot describe SCRAM credentials for the same user twice in a single request: ")
                        : describe(user)));
    return Reply.now(response);
  }

  @Override
  public Reply<DescribeUserScramCredentialsResponseData> refuse(
      DescribeUserScramCredentialsRequestData request, Caller caller, Refusal refusal) {
    var result =
        new DescribeUserScramCredentialsResult()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage());
    return Reply.now(
        new DescribeUserScramCredentialsResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage())
            .setResults(Collections.nCopies(names(request).size(), result)));
  }

  private DescribeUserScramCredentialsResult describe(String user) {
    var result = new DescribeUserScramCredentialsResult().setUser(user);
    users
        .iterations(user)
        .forEach(
            (scram, iterations) ->
                result
                    .credentialInfos()
                    .add(
                        new CredentialInfo().setMechanism(scram.code()).setIterations(iterations)));
    return result.credentialInfos().isEmpty()
        ? failed(
            user,
            ErrorCode.RESOURCE_NOT_FOUND,
            "Attempt to describe a user credential that does not exist: ")
        : result;
  }

  private static DescribeUserScramCredentialsResult failed(
      String user, ErrorCode error, String lead) {
    return new DescribeUserScramCredentialsResult()
        .setUser(user)
        .setErrorCode(error.code())
        .setErrorMessage(lead + user);
  }

  private static List<String> names(DescribeUserScramCredentialsRequestData request) {
    return request.users() == null
        ? List.of()
        : request.users().stream().map(user -> user.name()).toList();
  }
}
