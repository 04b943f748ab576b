package dev.embeddedbroker.kit.internal.remote;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;

/** An injected admin client that notes the topics that it creates, so that they can be deleted. */
public final class WatchedAdmin {
  private WatchedAdmin() {}

  public static Admin of(Admin admin, Creations creations) {
    return (Admin)
        Proxy.newProxyInstance(
            Admin.class.getClassLoader(),
            new Class<?>[] {Admin.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("equals")) {
                return proxy == arguments[0];
              }
              try {
                Object result = method.invoke(admin, arguments);
                if (result instanceof CreateTopicsResult created
                    && !(arguments[arguments.length - 1] instanceof CreateTopicsOptions options
                        && options.shouldValidateOnly())) {
                  created.values().forEach(creations::addTopicIfCreated);
                }
                return result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
