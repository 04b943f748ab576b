package com.example.shop;

import org.springframework.kafka.test.context.EmbeddedKafka;

@EmbeddedKafka
class ShopOnSharedKafka extends ShopSuite {}
