package dev.embeddedbroker.internal.api.admin;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;
import org.jspecify.annotations.Nullable;

/** UpdateFeatures (KIP-584, KIP-778). All of a request's updates apply, or none. */
public final class UpdateFeaturesHandler
    implements Handler<UpdateFeaturesRequestData, UpdateFeaturesResponseData> {
  private static final byte UPGRADE = 1;
  private static final byte UNSAFE_DOWNGRADE = 3;

  private final Features features;
  private final Access access;

  public UpdateFeaturesHandler(Domain domain) {
    this.features = domain.features();
    this.access = domain.access();
  }

  @Override
  public UpdateFeaturesRequestData newRequest() {
    return new UpdateFeaturesRequestData();
  }

  @Override
  public Reply<UpdateFeaturesResponseData> handle(
      UpdateFeaturesRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.ALTER);
    request.featureUpdates().forEach(this::check);
    UpdateFeaturesResponseData response = new UpdateFeaturesResponseData().setErrorMessage(null);
    for (var update : request.featureUpdates()) {
      if (!request.validateOnly()) {
        features.setLevel(update.feature(), update.maxVersionLevel());
      }
      response
          .results()
          .add(
              new UpdateFeaturesResponseData.UpdatableFeatureResult()
                  .setFeature(update.feature())
                  .setErrorMessage(Refusal.stockMessage(ErrorCode.NONE)));
    }
    return Reply.now(response);
  }

  @Override
  public Reply<UpdateFeaturesResponseData> refuse(
      UpdateFeaturesRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new UpdateFeaturesResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage()));
  }

  private void check(UpdateFeaturesRequestData.FeatureUpdateKey update) {
    String name = update.feature();
    int level = update.maxVersionLevel();
    String objection = objection(name, level, update.upgradeType());
    if (objection != null) {
      throw failure("Invalid update version " + level + " for feature " + name + ". " + objection);
    }
    // The newest level changed Kafka's metadata records, so there is no way down from it.
    if (name.equals("metadata.version") && level < features.level(name)) {
      throw failure(
          "Unsupported metadata.version downgrade from "
              + features.level(name)
              + " to "
              + level
              + ". "
              + (update.upgradeType() == UNSAFE_DOWNGRADE
                  ? "Unsafe metadata downgrade is not supported in this version."
                  : "Refusing to perform the requested downgrade because it might delete metadata information."));
    }
  }

  private @Nullable String objection(String name, int level, byte type) {
    if (type < UPGRADE || type > UNSAFE_DOWNGRADE) {
      return "The controller does not support the given upgrade type.";
    }
    if (level < 0) {
      return "A feature version cannot be less than 0.";
    }
    Features.Range range =
        features.supported().stream()
            .filter(each -> each.name().equals(name))
            .findAny()
            .orElse(null);
    if (range == null) {
      return level == 0
          ? "Feature " + name + " not found."
          : "Local controller 0 does not support this feature.";
    }
    if (level < range.min() || level > range.max()) {
      return "Local controller 0 only supports versions " + range.min() + "-" + range.max();
    }
    int current = features.level(name);
    if (level < current && type == UPGRADE) {
      return "Can't downgrade the version of this feature without setting the upgrade type to either safe or unsafe downgrade.";
    }
    if (level > current && type != UPGRADE) {
      return "Can't downgrade to a newer version.";
    }
    return level < current && name.equals("kraft.version")
        ? "Can't downgrade the version of this feature."
        : null;
  }

  private static Refusal failure(String reason) {
    return new Refusal(
        ErrorCode.INVALID_UPDATE_VERSION,
        "The update failed for all features since the following feature had an error: " + reason);
  }
}
