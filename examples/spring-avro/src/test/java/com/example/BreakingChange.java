package com.example;

import org.springframework.test.context.TestPropertySource;

/** This fails, since the new field has no default. See it with: mvn test -Dtest=BreakingChange */
@TestPropertySource(properties = "shop.order-schema=classpath:order-without-default.avsc")
class BreakingChange extends ShopTest {}
