package com.example;

class NotOnTheMenuException extends RuntimeException {
  NotOnTheMenuException(String item) {
    super("Not on the menu: " + item);
  }
}
