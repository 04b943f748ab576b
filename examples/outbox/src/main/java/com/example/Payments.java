package com.example;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

/** The payment provider, which charges once for each idempotency key. */
@Component
class Payments {
  private final RestClient provider;

  Payments(RestClient.Builder client, @Value("${payments.url}") String url) {
    this.provider = client.baseUrl(url).build();
  }

  void charge(String reference, int cents) {
    provider
        .post()
        .uri("/charges")
        .header("Idempotency-Key", reference)
        .body(reference + " " + cents)
        .retrieve()
        .toBodilessEntity();
  }
}
