package com.example;

import java.util.Map;
import org.springframework.stereotype.Component;

@Component
public class Prices {
  private static final Map<String, Integer> CENTS = Map.of("tea", 250, "cake", 400);

  public int of(String item) {
    Integer cents = CENTS.get(item);
    if (cents == null) {
      throw new IllegalArgumentException("No price for " + item);
    }
    return cents;
  }
}
