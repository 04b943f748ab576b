package com.example.warehouse;

import com.example.SharedContainer;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.BeforeAll;

class WarehouseOnContainer extends WarehouseSuite {
  private static Map<String, Object> address;

  @BeforeAll
  static void createTopics() throws Exception {
    address = Map.of("bootstrap.servers", SharedContainer.address());
    try (Admin admin = Admin.create(address)) {
      admin
          .createTopics(Stream.of(TOPICS).map(name -> new NewTopic(name, 3, (short) 1)).toList())
          .all()
          .get();
    }
  }

  @Override
  Map<String, Object> connect() {
    return address;
  }
}
