package dev.embeddedbroker.kit.internal.testcontainers;

import dev.embeddedbroker.kit.internal.remote.Polling;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one resource for each key and lends it to one tenant at a time. A tenant that already holds
 * one gets a further resource instead of waiting, which could be for itself.
 */
final class Pool<K, R extends Pool.Resource> {
  private final Function<K, R> starter;
  private final List<Slot> slots = new ArrayList<>();

  Pool(Function<K, R> starter) {
    this.starter = starter;
  }

  R take(K key, Tenant tenant) {
    Slot slot = reserve(key, tenant);
    R resource = slot.resource;
    try {
      // Outside the lock: a start takes seconds, and tenants of other keys need not wait for it.
      if (resource == null) {
        resource = starter.apply(key);
        slot.resource = resource;
      }
      return resource;
    } finally {
      if (resource == null) {
        remove(each -> each == slot);
      }
    }
  }

  synchronized void giveBack(R resource) {
    slots.stream().filter(slot -> slot.resource == resource).forEach(slot -> slot.tenant = null);
    notifyAll();
  }

  void discard(R resource) {
    remove(slot -> slot.resource == resource);
    resource.stop();
  }

  synchronized void close() {
    slots.stream().map(slot -> slot.resource).filter(Objects::nonNull).forEach(Resource::stop);
    slots.clear();
  }

  private synchronized Slot reserve(K key, Tenant tenant) {
    while (true) {
      List<Slot> fitting = slots.stream().filter(slot -> slot.key.equals(key)).toList();
      for (Slot slot : fitting) {
        if (slot.tenant == null) {
          slot.tenant = tenant;
          return slot;
        }
      }
      if (fitting.isEmpty()
          || slots.stream().anyMatch(slot -> slot.tenant != null && slot.tenant.outlasts(tenant))) {
        Slot slot = new Slot(key, tenant);
        slots.add(slot);
        return slot;
      }
      try {
        wait();
      } catch (InterruptedException e) {
        throw Polling.interrupted(e);
      }
    }
  }

  private synchronized void remove(Predicate<Slot> which) {
    slots.removeIf(which);
    notifyAll();
  }

  interface Resource {
    void stop();
  }

  private final class Slot {
    private final K key;
    private @Nullable Tenant tenant;
    private volatile @Nullable R resource;

    Slot(K key, Tenant tenant) {
      this.key = key;
      this.tenant = tenant;
    }
  }
}
