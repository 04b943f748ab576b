package com.example.shop;

import dev.embeddedbroker.junit.EmbeddedBroker;

@EmbeddedBroker
class ShopOnEmbedded extends ShopSuite {}
