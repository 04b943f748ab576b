package com.example.shop;

import com.example.SharedContainer;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

class ShopOnContainer extends ShopSuite {
  @DynamicPropertySource
  static void address(DynamicPropertyRegistry properties) {
    properties.add("spring.kafka.bootstrap-servers", SharedContainer::address);
  }
}
